"""Checks that no client is sent what it cannot read, or would misread."""

from collections.abc import Set

from msgspec.structs import replace

from loba_common.moves import AddSeat, Stop
from loba_common.refusal import Refusal
from loba_protocol.cast import SHARP
from loba_protocol.features import moves_need, rules_need
from loba_protocol.messages import GameRecord, TableInfo
from loba_server.config import Presets
from loba_server.storage.table_record import TableRecord

STOPS = moves_need([Stop])
LATE_SEATS = moves_need([AddSeat])


def check_client(features: Set[str], needs: Set[str]) -> None:
    if not needs <= features:
        raise Refusal("client_too_old")


def check_game(features: Set[str], game: GameRecord) -> None:
    kinds = {type(move) for _, move in game.moves}
    check_client(features, rules_need(game.rules) | moves_need(kinds))


def check_players(record: TableRecord, needs: Set[str]) -> None:
    """Refuses with the name of a seated player, present or not, whose client lacks something."""
    for seat in record.humans.values():
        if not needs <= set(record.chairs[seat].features):
            raise Refusal("player_too_old", name=record.names[seat])


def table_for(features: Set[str], table: TableInfo) -> TableInfo:
    """The first release refuses a table with a level that it does not know."""
    if SHARP in features:
        return table
    players = (replace(p, level="normal") if p.level == "sharp" else p for p in table.players)
    return replace(table, players=tuple(players))


def presets_for(features: Set[str], presets: Presets) -> Presets:
    known = {name: each for name, each in presets.by_name.items() if rules_need(each) <= features}
    saved = {name: owner for name, owner in presets.saved.items() if name in known}
    return Presets(known, presets.default if presets.default in known else next(iter(known)), saved)
