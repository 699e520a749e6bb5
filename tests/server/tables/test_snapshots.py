import pytest

from loba_common import replay
from loba_server.tables import snapshots
from tests.support.club import ONE_HAND, play


async def moves_replayed_by_a_restart(club, peers, monkeypatch):
    table = club.tables[peers[0].table["table"]]
    apply, applied = replay.apply, []
    monkeypatch.setattr(replay, "apply", lambda *move: applied.append(move) or apply(*move))
    await club.restart()
    await club.synced()
    assert club.tables[table.number].game == table.game
    return len(applied)


async def test_a_start_replays_only_the_latest_moves(club, clock, monkeypatch):
    peers = await club.game("Ana", "Beto")
    await play(peers, until=lambda state: state["seq"] == 2 * snapshots.EVERY_MOVES + 7)
    assert await moves_replayed_by_a_restart(club, peers, monkeypatch) == 7


async def test_every_position_comes_back_exactly(club, clock):
    peers = await club.game("Ana", "Beto", "Caro", rules={"limit": 20, "number_cards": "face"})
    (table,) = club.tables.values()

    def checked(state):
        text = snapshots.snapshot_of(table.game)
        assert snapshots.latest_position(table.setup.deal, text.encode()) == table.game
        return state["phase"] == "game_over"

    await play(peers, until=checked)


@pytest.mark.parametrize(
    "snapshot", ["NULL", "'{'", "x'ff'", "replace(snapshot, '\"turn\":', '\"turn\":1')"]
)
async def test_a_missing_or_damaged_snapshot_is_made_again(club, clock, monkeypatch, snapshot):
    peers = await club.game("Ana", "Beto")
    await play(peers, until=lambda state: state["seq"] == snapshots.EVERY_MOVES + 8)
    club.db.execute(f"UPDATE tables SET snapshot = {snapshot}")
    assert await moves_replayed_by_a_restart(club, peers, monkeypatch) == snapshots.EVERY_MOVES + 7
    assert await moves_replayed_by_a_restart(club, peers, monkeypatch) == 0


async def test_a_rematch_does_not_start_from_the_last_game(club, clock, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY_MOVES", 5)
    peers = await club.game("Ana", "Beto", rules=ONE_HAND)
    await play(peers)
    await peers[0].do("rematch")
    await peers[0].do("start")
    assert await moves_replayed_by_a_restart(club, peers, monkeypatch) == 0
