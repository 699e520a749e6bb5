import csv
import json
import time
from datetime import UTC, datetime

import openpyxl
import pytest

from loba_server.cli import main
from loba_server.club.export import export
from loba_server.config import HostError
from loba_server.tournaments.export import write_tournaments
from tests.support.club import ONE_HAND, play


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def document(path):
    return json.loads(path.read_text(encoding="utf-8"))


async def test_finished_games_are_exported_while_the_server_runs(club, clock, tmp_path):
    names = ["=1+1", "+Ana", "-Beto", "@Caro", 'Ñata "Ж"']
    peers = await club.game(*names, rules=ONE_HAND | {"stake": 5})
    await play(peers)
    await club.game("Still", "Playing")
    written = export(club.data, out := tmp_path / "out")
    end = peers[0].state

    cells = ["'=1+1", "'+Ana", "'-Beto", "'@Caro", 'Ñata "Ж"']
    chips = [25 * (seat == end["winner"]) - 5 for seat in range(5)]
    assert [(row["name"], row["total"], row["chips"]) for row in rows(out / "games.csv")] == [
        (cell, str(total), str(won))
        for cell, total, won in zip(cells, end["scores"], chips, strict=True)
    ]
    assert {(row["evening"], row["name"]) for row in rows(out / "standings.csv")} == {
        (evening, cell) for evening in ("all", "1") for cell in cells
    }
    (game,) = document(out / "games.json")
    assert ([player["name"] for player in game["players"]], game["sheet"]) == (names, end["sheet"])
    (evening,) = document(out / "standings.json")["evenings"]
    owed = (await peers[0].fetch("get_standings"))["debts"]
    assert evening["debts"] == [{k: debt[k] for k in ("payer", "payee", "chips")} for debt in owed]
    assert not any("Still" in path.read_text(encoding="utf-8") for path in written[1:])


async def test_a_killed_server_is_exported_whole_and_laid_out_as_ever(club, clock, tmp_path):
    for names in (("Ana", "Beto"), ("Caro", "Ñata")):
        await play(await club.game(*names, rules=ONE_HAND))
    club.kill()
    written = export(club.data, tmp_path)
    assert [game["game"] for game in document(tmp_path / "games.json")] == [1, 2]
    for path in (path for path in written if path.suffix == ".json"):
        laid_out = json.dumps(document(path), ensure_ascii=False, indent=1) + "\n"
        assert path.read_text(encoding="utf-8") == laid_out


async def test_a_damaged_game_is_left_out_with_a_warning(club, clock, tmp_path, caplog):
    for names in (("Ana", "Beto"), ("Caro", "Dani")):
        await play(await club.game(*names, rules=ONE_HAND))
    club.db.execute("UPDATE results SET outcome = '' WHERE game = 1")
    export(club.data, tmp_path)
    assert [row["name"] for row in rows(tmp_path / "games.csv")] == ["Caro", "Dani"]
    assert "game 1 is damaged" in caplog.text


async def test_no_games_give_empty_files_and_a_bad_folder_one_line(club, clock, tmp_path):
    export(club.data, tmp_path)
    assert rows(tmp_path / "standings.csv") == document(tmp_path / "games.json") == []
    with pytest.raises(HostError, match="Try another --out"):
        export(club.data, tmp_path / "games.csv")


def sheet(out, name):
    header, *lines = openpyxl.load_workbook(out / "loba.xlsx")[name].iter_rows()
    return [{key.value: cell for key, cell in zip(header, line, strict=True)} for line in lines]


async def test_the_workbook_has_real_numbers_and_names_that_stay_text(club, clock, tmp_path):
    names = ["=1+1", "+Ana", "007", "1.5", "@Caro"]
    await play(peers := await club.game(*names, rules=ONE_HAND | {"stake": 5}))
    export(club.data, tmp_path)
    games = sheet(tmp_path, "games")
    assert [(row["name"].value, row["name"].data_type) for row in games] == [
        (n, "s") for n in names
    ]
    assert [row["total"].value for row in games] == peers[0].state["scores"]
    assert {row["points_a_hand"].data_type for row in sheet(tmp_path, "standings")} == {"n"}


@pytest.mark.parametrize("name", ["{=A1}", "<r>&</r>", "http://a.b", "2026"])
async def test_a_seasons_name_stays_text_in_the_workbook(club, clock, tmp_path, name):
    await play(await club.game("Ana", "Beto", rules=ONE_HAND))
    club.db.execute("UPDATE seasons SET name = ?", (name,))
    export(club.data, tmp_path)
    cell = sheet(tmp_path, "seasons")[0]["season_name"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (name, "s", None)


@pytest.fixture
def in_buenos_aires(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "ART3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
@pytest.mark.parametrize("ended", ["2026-12-18T22:30", "2026-12-19T00:40"])
async def test_every_file_has_the_nights_local_date(club, clock, tmp_path, in_buenos_aires, ended):
    await play(await club.game("Ana", "Beto", rules=ONE_HAND | {"stake": 5}))
    local = datetime.fromisoformat(ended)
    club.db.execute("UPDATE results SET ended = ?", (int(local.timestamp()),))
    club.db.execute("UPDATE debts SET since = ?", (int(local.timestamp()),))
    for path in export(club.data, tmp_path)[1:]:
        assert "2026-12-18" in path.read_text(encoding="utf-8"), path.name
    game = sheet(tmp_path, "games")[0]
    assert (game["ended"].value, game["night"].value) == (local, datetime(2026, 12, 18))
    assert rows(tmp_path / "games.csv")[0]["ended"] == local.astimezone(UTC).isoformat()


async def test_the_help_names_all_that_is_written(club, clock, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["loba-server", "export", "--help"])
    with pytest.raises(SystemExit):
        main()
    said = capsys.readouterr().out
    assert all(path.stem in said for path in export(club.data, tmp_path, write_tournaments))
