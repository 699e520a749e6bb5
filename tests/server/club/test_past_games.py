"""Standings and the history of finished games."""

import time

import pytest

from loba_server import limits
from loba_server.club import evenings
from tests.support.club import ONE_HAND, SUDDEN_DEATH, play


async def play_games(club, number, **rules):
    ana, beto = peers = await club.game("Ana", "Beto", rules=ONE_HAND | rules)
    await play(peers)
    for _ in range(number - 1):
        await ana.do("rematch")
        await ana.do("start")
        await play(peers)
    return ana, beto


async def test_standings_count_every_hand_and_chip_with_reentries(club, clock):
    rules = SUDDEN_DEATH | {"stake": 7}
    peers = await club.game("Ana", "Beto", "Caro", bots=["easy"], rules=rules)
    await play(peers)
    end, standings = peers[0].state, await peers[0].fetch("get_standings")
    assert sum(end["reentries"]) > 0
    rows = {row["name"]: row for row in standings["tonight"]}
    for seat, name in enumerate(peers[0].names):
        points = [row["points"][seat] for row in end["sheet"] if row["points"][seat] is not None]
        won = seat == end["winner"]
        assert rows[name] == {
            "name": name,
            "games": 1,
            "wins": won,
            "hands": len(points),
            "points": sum(points),
            "chips": end["pot"] * won - 7 * (1 + end["reentries"][seat]),
        }
    assert sum(row["chips"] for row in rows.values()) == 0
    assert standings["all_time"] == standings["tonight"]
    winner = standings["tonight"][0]
    bots = [row["chips"] for name, row in rows.items() if name.endswith("·bot")]
    assert {debt["payee"] for debt in standings["debts"]} == {winner["name"]}
    assert sum(debt["chips"] for debt in standings["debts"]) == winner["chips"] + sum(bots)


async def test_standings_add_up_over_games(club, clock):
    ana, _ = await play_games(club, 3, stake=5)
    ends = [state for state in ana.all("state") if state["phase"] == "game_over"]
    wins = sum(end["winner"] == 0 for end in ends)
    rows = (await ana.fetch("get_standings"))["tonight"]
    assert next(row for row in rows if row["name"] == "Ana") == {
        "name": "Ana",
        "games": 3,
        "wins": wins,
        "hands": sum(end["hand_no"] for end in ends),
        "points": sum(end["scores"][0] for end in ends),
        "chips": 10 * wins - 15,
    }


async def test_leaving_a_game_does_not_dodge_its_stake(club, clock):
    ana, beto = await club.game("Ana", "Beto", rules=ONE_HAND | {"stake": 5})
    await beto.do("leave")
    await play([ana])
    rows = (await beto.fetch("get_standings"))["tonight"]
    assert {row["name"]: row["chips"] for row in rows}["Beto"] == -5


async def test_a_new_evening_starts_afresh_and_a_returning_player_keeps_their_record(
    club, clock, monkeypatch
):
    monkeypatch.setattr(time, "time", lambda: 1_000_000)
    peers = await play_games(club, 1, stake=5)
    monkeypatch.setattr(time, "time", lambda: 1_000_000 + evenings.GAP_SECONDS - 1)
    assert len((await peers[0].fetch("get_standings"))["tonight"]) == 2
    monkeypatch.setattr(time, "time", lambda: 1_000_000 + evenings.GAP_SECONDS)
    standings = await peers[0].fetch("get_standings")
    assert standings["tonight"] == standings["debts"] == []

    for peer in peers:
        await peer.do("leave")
    await club.restart()
    peers = [await club.come_back(peers[0]), await club.enter("Caro")]
    await peers[0].do("create", rules=ONE_HAND)
    await peers[1].do("join", table=peers[0].table["table"])
    await peers[0].do("start")
    await play(peers)
    standings = await peers[0].fetch("get_standings")
    games = {
        key: {r["name"]: r["games"] for r in standings[key]} for key in ("tonight", "all_time")
    }
    assert games == {"tonight": {"Ana": 1, "Caro": 1}, "all_time": {"Ana": 2, "Beto": 1, "Caro": 1}}


async def test_nothing_of_an_unfinished_game_is_shown(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    await play([ana, beto], until=lambda state: state["hand_no"] == 2)
    assert await ana.refusal("get_game", game=ana.table["game"]) == "no_such_game"
    assert (await ana.fetch("list_games"))["games"] == []
    assert (await ana.fetch("get_standings"))["all_time"] == []


async def test_games_and_moves_come_in_pages(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_A_PAGE", 2)
    monkeypatch.setattr(limits, "MOVES_A_PAGE", 10)
    ana, _ = await play_games(club, 3, stake=5)
    first, second = await ana.fetch("list_games"), await ana.fetch("list_games", before=2)
    assert [[row["game"] for row in page["games"]] for page in (first, second)] == [[3, 2], [1]]
    assert (first["more"], second["more"]) == (True, False)
    newest = first["games"][0]
    assert (newest["winner"], newest["pot"]) == (ana.names[ana.state["winner"]], 10)

    moves, more = [], True
    while more:
        page = await ana.fetch("get_game", game=3, start=len(moves))
        assert 0 < len(page["moves"]) <= 10
        moves, more = moves + page["moves"], page["more"]
    assert len(moves) == ana.state["seq"] - 1


@pytest.mark.parametrize(
    "outcome", ["'{'", "CAST(x'22ff22' AS TEXT)", "json_set(outcome, '$.sheet', 7)"]
)
async def test_a_damaged_game_does_not_hide_the_others(club, clock, outcome):
    ana, _ = await play_games(club, 2)
    club.db.execute(f"UPDATE results SET outcome = {outcome} WHERE game = 2")
    club.db.execute("DELETE FROM moves WHERE game = 2 AND number = 3")
    assert [row["game"] for row in (await ana.fetch("list_games"))["games"]] == [1]
    assert await ana.refusal("get_game", game=2) == "damaged_game"
    await ana.do("get_game", game=1)


async def test_standings_are_cut_to_their_leaders(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "STANDINGS_ROWS", 1)
    ana, _ = await play_games(club, 1)
    standings = await ana.fetch("get_standings")
    assert [row["wins"] for row in standings["tonight"] + standings["all_time"]] == [1, 1]
