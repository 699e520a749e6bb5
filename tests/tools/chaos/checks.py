"""Compare what the players were told with what was stored."""

from collections import Counter

import msgspec

from loba_common.game import apply
from loba_common.moves import TurnMove
from loba_common.view import view_of
from loba_server.storage import archive
from loba_server.storage.database import open_for_reading
from loba_server.storage.table_record import TableRecord
from tests.tools.chaos.phone_player import tap_for
from tests.tools.chaos.player import when


def check_against_the_database(data, players, phones, power_cuts):
    """Replays every stored game, and gives some counts."""
    positions, made, tapped = {}, set(), {phone.name: set() for phone in phones}
    with open_for_reading(data) as db:
        stored = db.execute("SELECT id, setup FROM games").fetchall()
        for number, record in stored:
            record = msgspec.json.decode(record, type=TableRecord)
            game = positions[number, 1] = record.first_deal()
            for seat, move in archive.moves_of(db, number):
                if (name := record.names[seat]) in tapped:
                    if isinstance(move, TurnMove):
                        tapped[name].add(tap_for(number, game, seat, move))
                elif record.chairs[seat].player:
                    made.add((number, seat, when(game, move), move))
                game = apply(game, seat, move)
                positions[number, game.seq] = game
            assert game.winner is not None, f"game {number} never ended"
        standings = archive.standings_of(db, archive.ALL_TIME)
    assert sum(row.wins for row in standings) == len(stored), "a result was lost or doubled"
    assert sum(row.chips for row in standings) == 0

    def cut_that_took(told):
        cut = power_cuts[told.power_cuts] if told.power_cuts < len(power_cuts) else None
        return cut if cut and told.view.seq > cut.kept[told.game] else None

    answers = [answer for player in players for answer in player.confirmed]
    confirmed = Counter(decision for decision, told in answers if not cut_that_took(told))
    assert not confirmed.keys() - made, f"lost: {confirmed.keys() - made}"
    assert max(confirmed.values()) == 1, f"confirmed twice: {confirmed.most_common(1)}"
    unasked = made.difference(*(player.decided for player in players))
    assert not unasked, f"doubled: {unasked}"
    for phone in phones:
        untapped = tapped[phone.name] - phone.decided
        assert not untapped, f"{phone.name} never chose: {untapped}"
        assert not phone.complaints, f"{phone.name}: {phone.complaints[:1]}"
    ages = [0]
    for player in players:
        assert not player.complaints, f"{player.name}: {player.complaints[:3]}"
        for told in player.shown:
            if cut := cut_that_took(told):
                assert told.view.seq > 1 and told.view.winner is None, "a start or an end was lost"
                ages.append(cut.at - told.at)
            else:
                stands = view_of(positions[told.game, told.view.seq], told.view.seat)
                assert told.view == stands, "a state was taken back"
    return {
        "games": len(stored),
        "confirmed_moves": len(answers),
        "moves_made_on_phones": sum(map(len, tapped.values())),
        "states_checked": sum(len(player.shown) for player in players),
        "moves_lost_in_power_cuts": len(answers) - confirmed.total(),
        "oldest_loss_in_ms": round(max(ages) * 1000),
    }
