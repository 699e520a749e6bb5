"""Who may sit where. Each function gives a table's next record, or refuses."""

from collections.abc import Container

from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, with_options
from loba_common.shuffle import commitment_to
from loba_protocol.cast import next_bot
from loba_protocol.requests import AddEntropy, Create, check_turn_seconds
from loba_server.config import Presets
from loba_server.storage.table_record import Chair, TableRecord, new_secret

DEFAULT_LEVEL: Level = "normal"


def opened(request: Create, presets: Presets, player: str, name: str) -> TableRecord:
    preset = presets.default if request.preset is None else request.preset
    seats = MAX_SEATS if request.seats is None else request.seats
    if preset not in presets.by_name:
        raise Refusal("unknown_preset", choices=", ".join(presets.by_name))
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
    check_turn_seconds(request.turn_seconds)
    return TableRecord(
        preset=preset,
        rules=with_options(presets.by_name[preset], request.rules or {}),
        seats=seats,
        hints=request.hints,
        memory_aids=request.memory_aids,
        turn_seconds=request.turn_seconds,
        host=player,
        chairs=(Chair(name, player),),
    )


def with_player(record: TableRecord, player: str, name: str) -> TableRecord:
    for seat, chair in enumerate(record.chairs):
        if chair.player == player and not chair.removed:
            return record.with_chair(seat, level=None)  # back in the seat that they left
    return _with(record, Chair(name, player))


def with_owner(record: TableRecord, seat: int, player: str) -> TableRecord:
    host = player if record.chairs[seat].player == record.host else record.host
    return replace(record.with_chair(seat, player=player), host=host)


def with_bot(record: TableRecord, level: Level | None) -> TableRecord:
    level = level or DEFAULT_LEVEL
    _check_room(record)
    return _with(record, Chair(next_bot(level, record.names), level=level))


def _with(record: TableRecord, chair: Chair) -> TableRecord:
    _check_room(record)
    return replace(record, chairs=(*record.chairs, chair))


def _check_room(record: TableRecord) -> None:
    check_waiting(record)
    if len(record.chairs) >= record.seats:
        raise Refusal("table_full")


def with_late_seat(record: TableRecord, chair: Chair) -> TableRecord:
    chairs = (*record.chairs, chair)
    seats = max(record.seats, len(chairs))
    return replace(record, chairs=chairs, seats=seats, late_seats=record.late_seats + 1)


def vacated(
    record: TableRecord, seat: int, present: Container[str], *, removed: bool = False
) -> TableRecord:
    """Before the start the seat goes; after it, a bot plays on. A host needs a successor."""
    if record.game is None:
        record = replace(record, chairs=record.chairs[:seat] + record.chairs[seat + 1 :])
    else:
        record = record.with_chair(seat, level=DEFAULT_LEVEL, removed=removed)
    if record.host and record.host not in record.humans:
        return replace(record, host=min(record.humans, key=lambda player: player not in present))
    return record


def with_entropy(record: TableRecord, seat: int, request: AddEntropy) -> TableRecord:
    if record.game is not None or request.commitment != commitment_to(record.secret):
        raise Refusal("entropy_late")
    return record.with_chair(seat, entropy=request.value)


def for_rematch(record: TableRecord) -> TableRecord:
    """The same table before the start, less those who left, and with a new secret."""
    staying = (chair for chair in record.chairs if not (chair.player and chair.level))
    chairs = tuple(replace(chair, entropy="", since=0) for chair in staying)
    return replace(
        record, chairs=chairs, secret=new_secret(), game=None, late_seats=0, last_hand=False
    )


def check_waiting(record: TableRecord) -> None:
    if record.game is not None:
        raise Refusal("already_started")
