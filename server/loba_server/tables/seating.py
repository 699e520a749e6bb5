"""Who may sit where. Each function gives a table's next record, or refuses."""

from collections.abc import Container

from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, with_options
from loba_common.shuffle import commitment_to
from loba_common.state import replaced
from loba_protocol.cast import next_bot
from loba_protocol.lobby import Create, check_turn_seconds
from loba_protocol.tables import AddEntropy
from loba_protocol.text import likeness
from loba_server import limits
from loba_server.config import Presets
from loba_server.storage.table_record import Barred, Chair, TableRecord, new_secret
from loba_server.tables.user import User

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
    for seat in record.humans.values() if record.kept else ():
        if likeness(record.names[seat]) == likeness(name):  # no token need last until then
            return with_owner(record, seat, player)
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


def with_substitute(
    record: TableRecord, seat: int, chair: Chair, present: Container[str]
) -> TableRecord:
    """The seat's randomness stays, since the deals follow from it."""
    before, record = record.chairs[seat], vacated(record, seat, present)
    since = before.since if likeness(before.name) == likeness(chair.name) else chair.since
    chair = replace(chair, entropy=before.entropy, since=since)
    return replace(record, chairs=replaced(record.chairs, seat, chair))


def with_late_seat(record: TableRecord, chair: Chair) -> TableRecord:
    chairs = (*record.chairs, chair)
    seats = max(record.seats, len(chairs))
    return replace(record, chairs=chairs, seats=seats, late_seats=record.late_seats + 1)


def vacated(
    record: TableRecord, seat: int, present: Container[str], *, removed: bool = False
) -> TableRecord:
    """Before the start the seat goes; after it, a bot plays on. A host needs a successor."""
    if record.game is None and record.host:  # at the server's tables, no other may take it
        record = replace(record, chairs=record.chairs[:seat] + record.chairs[seat + 1 :])
    else:
        record = record.with_chair(seat, level=DEFAULT_LEVEL, removed=removed)
    if record.host and record.host not in record.humans:
        return replace(record, host=min(record.humans, key=lambda player: player not in present))
    return record


def barring(record: TableRecord, name: str, address: str) -> TableRecord:
    barred = (*record.barred, Barred(name, address))
    return replace(record, barred=barred[-limits.REMOVED_A_TABLE :])


def readmitted(record: TableRecord, name: str) -> TableRecord:
    if (bar := record.bar_on(name)) is None:
        raise Refusal("not_penalized", name=name)
    chairs = (replace(c, removed=False) if c.name == bar.name else c for c in record.chairs)
    barred = (each for each in record.barred if each is not bar)
    return replace(record, chairs=tuple(chairs), barred=tuple(barred))


def check_not_barred(record: TableRecord, user: User) -> None:
    stranger = all(chair.player != user.player for chair in record.chairs)
    by_address = stranger and any(bar.address == user.address for bar in record.barred)
    if (record.bar_on(user.name) or by_address) and not (user.organizer or user.screen):
        raise Refusal("removed_from_table")


def with_entropy(record: TableRecord, seat: int, request: AddEntropy) -> TableRecord:
    if record.game is not None or request.commitment != commitment_to(record.secret):
        raise Refusal("entropy_late")
    return record.with_chair(seat, entropy=request.value)


def for_rematch(record: TableRecord) -> TableRecord:
    """The same table before the start, less those who left, and with a new secret."""
    staying = (chair for chair in record.chairs if not (chair.player and chair.level))
    chairs = tuple(replace(chair, entropy="", since=0) for chair in staying)
    return replace(
        record,
        chairs=chairs,
        secret=new_secret(),
        game=None,
        late_seats=0,
        last_hand=False,
        kept=False,
    )


def with_choices(record: TableRecord, request: Create, presets: Presets) -> TableRecord:
    """For a table that has not started."""
    chosen = opened(request, presets, record.host, "")
    if chosen.seats < len(record.chairs):
        raise Refusal("seat_count", low=len(record.chairs), high=MAX_SEATS)
    return replace(chosen, chairs=record.chairs, barred=record.barred)


def check_waiting(record: TableRecord) -> None:
    if record.game is not None:
        raise Refusal("already_started")
