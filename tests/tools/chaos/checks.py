"""Compare what the players were told with what was stored."""

from collections import Counter

from loba_common.game import apply
from loba_common.moves import TurnMove
from loba_common.view import view_of
from loba_protocol.cast import CAST
from loba_server.club.past_games import past_game
from loba_server.club.standings import ALL_TIME, standings_of
from loba_server.storage.opening import open_for_reading
from loba_server.tables.setup import GameDeal
from tests.tools.chaos.phone_player import tap_for
from tests.tools.chaos.player import when


def check_against_the_database(data, players, phones):
    """Replays every stored game, and gives some counts."""
    positions, made, tapped = {}, set(), {phone.name: set() for phone in phones}
    with open_for_reading(data) as db:
        stored = [number for (number,) in db.execute("SELECT id FROM games").fetchall()]
        for number in stored:
            past = past_game(db, number)  # refuses one that never ended
            game = GameDeal(past.rules, past.secret, past.entropy).first_position()
            positions[number, 1] = game
            for seat, move in past.moves:
                if (name := past.players[seat]) in tapped:
                    if isinstance(move, TurnMove):
                        tapped[name].add(tap_for(number, game, seat, move))
                elif name not in CAST:
                    made.add((number, seat, when(game, move), move))
                game = apply(game, seat, move)
                positions[number, game.seq] = game
            assert game.winner is not None, f"game {number} has a result, but no last move"
        standings = standings_of(db, ALL_TIME)
    assert sum(row.wins for row in standings) == len(stored), "a result was lost or doubled"
    assert sum(row.chips for row in standings) == 0
    confirmed = Counter(decision for player in players for decision in player.confirmed)
    assert not confirmed.keys() - made, f"lost: {confirmed.keys() - made}"
    assert max(confirmed.values()) == 1, f"confirmed twice: {confirmed.most_common(1)}"
    unasked = made.difference(*(player.decided for player in players))
    assert not unasked, f"doubled: {unasked}"
    for phone in phones:
        untapped = tapped[phone.name] - phone.decided
        assert not untapped, f"{phone.name} never chose: {untapped}"
        assert not phone.complaints, f"{phone.name}: {phone.complaints[:1]}"
    for player in players:
        assert not player.complaints, f"{player.name}: {player.complaints[:3]}"
        for number, view in player.shown:
            assert view == view_of(positions[number, view.seq], view.seat), "a state was taken back"
    return {
        "games": len(stored),
        "confirmed_moves": confirmed.total(),
        "moves_made_on_phones": sum(map(len, tapped.values())),
        "states_checked": sum(len(player.shown) for player in players),
    }
