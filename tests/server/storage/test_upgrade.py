"""The upgrade from earlier schemas, of data that is out of the ordinary."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from loba_server.club.debts import debts_of
from loba_server.storage.opening import FILE_NAME, open_for_reading
from tests.support.club import open_club

FIXTURES = Path(__file__).parents[1] / "fixtures"


def stored(folder, *statements, schema=2):
    """Gives the number of the last entry of the journal that the database has."""
    shutil.copyfile(FIXTURES / f"schema-{schema}.db", folder / FILE_NAME)
    with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)
        return db.execute("SELECT filed FROM journal").fetchone()[0] if schema > 1 else 0


def entry(number, *names):
    insert = "INSERT INTO players (token_hash, name) VALUES (?, ?)"
    statements = [[insert, [name, name]] for name in names]
    return b"\n" + json.dumps([number, statements], ensure_ascii=False).encode()


def newcomers(folder):
    with open_for_reading(folder) as db:
        return [name for (name,) in db.execute("SELECT name FROM people WHERE name LIKE 'new%'")]


@pytest.mark.parametrize("filling", [b"", b"\0", b"\xff"])
def test_an_entry_that_is_cut_short_counts_for_nothing_and_spoils_no_other(tmp_path, filling):
    filed = stored(tmp_path)
    first, second = entry(filed + 1, "new ñ"), entry(filed + 2, "new b")
    for size in range(0, len(second), 9):
        torn = second[:size] + filling * (len(second) - size)
        (tmp_path / "loba.journal-1").write_bytes(first + torn)
        assert newcomers(tmp_path) == ["new ñ"]


def test_an_entry_is_whole_or_left_out_and_none_is_taken_twice_or_after_a_gap(tmp_path, caplog):
    filed = stored(tmp_path)
    entries = entry(filed, "new 0"), entry(filed + 1, "new 1", "new 1"), entry(filed + 2, "new 2")
    (tmp_path / "loba.journal-0").write_bytes(b"".join((*entries, entry(filed + 4, "new 4"))))
    assert newcomers(tmp_path) == ["new 2"]
    assert "do not fit the database: 2" in caplog.text


async def test_damage_stays_where_it_is_and_the_rest_opens(tmp_path, clock):
    stored(
        tmp_path,
        "UPDATE tables SET setup = CAST(x'fffe' AS TEXT) WHERE id = 2",
        "UPDATE results SET outcome = '{' WHERE game = 1",
    )
    async with open_club(tmp_path) as club:
        zoe = await club.enter("Zoe")
        assert (2 in club.tables, len(club.tables)) == (False, 8)
        assert 1 not in [row["game"] for row in (await zoe.fetch("list_games"))["games"]]
        assert "Борис" in [row["name"] for row in (await zoe.fetch("get_standings"))["all_time"]]
        assert club.db.execute("SELECT hex(setup) FROM tables WHERE id = 2").fetchone() == ("FFFE",)


@pytest.mark.parametrize(("hours_ago", "paid"), [(1, 0), (100, None)])
def test_schema_1_has_unpaid_debts_only_of_an_evening_that_goes_on(tmp_path, hours_ago, paid):
    winners = ", ".join(f"'$.players[{seat}].won', {int(seat == 0)}" for seat in range(3))
    ended = int(time.time()) - 3600 * hours_ago
    stored(
        tmp_path,
        f"UPDATE results SET ended = {ended}, outcome = json_set(outcome, {winners})",
        schema=1,
    )
    with open_for_reading(tmp_path) as db:
        ((debt, status),) = debts_of(db, 1)
    assert (debt.payer, debt.payee, debt.chips > 0, status) == ("Борис", "Ana", True, paid)
