"""Who owes whom."""

import csv
import time

import pytest

from loba_server.club.export import export
from tests.support.night import (
    agree_to,
    back,
    debts,
    finish_hand,
    game,
    notices,
    organizer,
    put_totals,
)


async def settled(club, names, totals, bots=0, remove=None):
    """Peers who have played one hand for 10 chips, stopped on these totals, and gone."""
    peers = await game(club, *names, bots=bots)
    await finish_hand(club, peers)
    put_totals(club, totals, peers[0].table["table"])
    staying = [peer for peer in peers if peer.seat != remove]
    if remove:
        await peers[0].do("remove", seat=remove)
    await agree_to("stop", *staying)
    for peer in staying:
        await peer.do("leave")
    return peers


@pytest.mark.parametrize(
    ("totals", "owed"),
    [
        ((0, 5, 9), [("Beto", "Ana", 10)]),
        ((9, 5, 0), []),
        ((0, 0, 9), []),
        ((5, 0, 0), [("Ana", "Beto", 10)]),
    ],
)
async def test_nobody_owes_a_bot_or_is_owed_by_one(club, clock, totals, owed):
    ana, _ = await settled(club, ("Ana", "Beto"), totals, bots=1)
    assert await debts(ana) == owed


async def test_the_payee_or_the_organizer_marks_a_debt_paid(club, clock):
    olga = await organizer(club)
    ana, beto, _ = await settled(club, ("Ana", "Beto", "Caro"), (0, 5, 9))
    debt = {"evening": 1, "payer": "Beto", "payee": "Ana", "chips": 10}
    assert await beto.refusal("mark_paid", **debt) == "not_payee"
    assert await ana.refusal("mark_paid", **debt | {"chips": 5}) == "no_such_debt"
    await ana.do("mark_paid", **debt)
    assert await debts(ana) == [("Caro", "Ana", 10)] and notices(beto)[-1] == "paid"
    assert await ana.refusal("mark_paid", **debt) == "no_such_debt"
    await olga.do("mark_paid", **debt | {"payer": "Caro"})
    assert await debts(ana) == []


async def test_what_is_unpaid_is_there_on_the_next_night(club, clock, monkeypatch, tmp_path):
    for names in (("Ana", "Beto"), ("Beto", "Caro"), ("Eva", "Flor")):
        peers = await settled(club, names, (0, 5))
        if names[0] == "Eva":
            await peers[0].do("mark_paid", evening=1, payer="Flor", payee="Eva", chips=10)
        for peer in peers:
            peer.drop()
    next_week = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: next_week)
    await club.restart()
    caro, _ = await settled(club, ("Caro", "Ana"), (0, 5))
    own_first = [("Caro", "Beto", 10), ("Beto", "Ana", 10)]
    assert await debts(caro, "earlier_debts") == own_first
    assert await debts(caro) == [("Ana", "Caro", 10)]

    assert club.rows("debts") == 4
    export(club.data, tmp_path)
    with (tmp_path / "debts.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (r["evening"], r["payer"], r["status"], bool(r["paid_at"]))
            for r in csv.DictReader(file)
        ]
    assert sorted(rows) == [
        ("1", "Beto", "unpaid", False),
        ("1", "Caro", "unpaid", False),
        ("1", "Flor", "paid", True),
        ("2", "Ana", "unpaid", False),
    ]


async def test_merged_records_have_one_row_and_one_debt(club, clock):
    olga = await organizer(club)
    for peer in await settled(club, ("Ana", "Beto"), (0, 5)):
        peer.drop()
    anita, beto = await settled(club, ("Anita", "Beto"), (0, 5))
    assert await olga.refusal("rename", name="Anita", to="Beto", merge=True) == "played_together"
    assert await olga.refusal("rename", name="Nobody", to="Ana") == "no_such_record"
    assert await olga.refusal("rename", name="Anita", to="Bot 1") == "name_reserved"
    assert await olga.refusal("rename", name="Anita", to="Ana") == "record_exists"
    await olga.do("rename", name="anita", to="Ana", merge=True)
    rows = (await beto.fetch("get_standings"))["all_time"]
    assert [(r["name"], r["games"], r["chips"]) for r in rows] == [("Ana", 2, 20), ("Beto", 2, -20)]
    assert await debts(beto) == [("Beto", "Ana", 20)]
    assert [g["players"] for g in (await beto.fetch("list_games"))["games"]] == [
        ["Ana", "Beto"]
    ] * 2
    assert (await beto.fetch("get_game", game=2))["players"] == ["Ana", "Beto"]
    assert anita.name == (await back(club, anita)).name == "Ana"
