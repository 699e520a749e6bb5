"""One table's bug closes that table alone."""

import pytest
import trio

from tests.support.club import ONE_HAND, play, to_move


@pytest.mark.parametrize("where", ["a move", "a bot", "a departure", "an arrival"])
async def test_a_bug_closes_its_table_and_no_other(club, clock, plant_bug, monkeypatch, where):
    healthy = await club.game("Caro", "Dani", rules=ONE_HAND)
    ana, beto = await club.game("Ana", "Beto")
    table = club.tables[2]
    match where:
        case "a move":
            plant_bug(table, "_on_position")
            assert await to_move([ana, beto]).refusal("draw", source="stock") == "internal"
        case "a bot":
            plant_bug(club.bot_runner, "move")
            beto.drop()
            await play([ana], until=lambda _: ana.all("left"))
        case "a departure":
            plant_bug(table.attendance, "call_roll")
            beto.drop()
        case "an arrival":
            plant_bug(table.attendance, "call_roll")
            await club.watcher("Eva", ana)
    await club.synced()
    assert ana.last("left")["why"] == "broken"
    await ana.do("create")
    await trio.sleep(100)
    await play(healthy)
    await club.restart()
    assert list(club.tables) == [1, 3]
    assert club.rows("games") == 2, "the broken game is kept for whoever looks into it"


@pytest.mark.parametrize(
    ("request_type", "target"),
    [
        ("get_standings", "loba_server.club.past_games.standings_of"),
        ("hint", "loba_server.bots.coach.hints.explain"),
        ("chat", "loba_server.lobby.chat.checked_chat"),
    ],
)
async def test_a_bug_outside_the_game_costs_only_its_request(
    club, clock, plant_bug, request_type, target
):
    mover = to_move(await club.game("Ana", "Beto", hints=True))
    plant_bug(target)
    assert await mover.refusal(request_type, text="hola") == "internal"
    await mover.do("draw", source="stock")
    assert mover.all("left") == []
