"""Who may sit where. Each function gives a table's next setup, or refuses."""

from collections.abc import Container

from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, with_options
from loba_common.shuffle import commitment_to
from loba_protocol.requests import AddEntropy, Create, check_turn_seconds
from loba_protocol.text import BOT_NAMES
from loba_server.config import Presets
from loba_server.setup import Chair, Setup, new_secret

DEFAULT_LEVEL: Level = "normal"


def opened(request: Create, presets: Presets, player: str, name: str) -> Setup:
    preset = presets.default if request.preset is None else request.preset
    seats = MAX_SEATS if request.seats is None else request.seats
    if preset not in presets.by_name:
        raise Refusal("unknown_preset", choices=", ".join(presets.by_name))
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
    check_turn_seconds(request.turn_seconds)
    return Setup(
        preset=preset,
        rules=with_options(presets.by_name[preset], request.rules or {}),
        seats=seats,
        hints=request.hints,
        turn_seconds=request.turn_seconds,
        host=player,
        chairs=(Chair(name, player),),
    )


def with_player(setup: Setup, player: str, name: str) -> Setup:
    for seat, chair in enumerate(setup.chairs):
        if chair.player == player and not chair.removed:
            return setup.with_chair(seat, level=None)  # back in the seat that they left
    return _with(setup, Chair(name, player))


def with_bot(setup: Setup, level: Level | None) -> Setup:
    name = next(name for name in BOT_NAMES if name not in setup.names)
    return _with(setup, Chair(name, level=level or DEFAULT_LEVEL))


def _with(setup: Setup, chair: Chair) -> Setup:
    check_waiting(setup)
    if len(setup.chairs) >= setup.seats:
        raise Refusal("table_full")
    return replace(setup, chairs=(*setup.chairs, chair))


def vacated(setup: Setup, seat: int, present: Container[str], *, removed: bool = False) -> Setup:
    """Before the start the seat goes; after it, a bot plays on. Another human must remain."""
    if setup.game is None:
        setup = replace(setup, chairs=setup.chairs[:seat] + setup.chairs[seat + 1 :])
    else:
        setup = setup.with_chair(seat, level=DEFAULT_LEVEL, removed=removed)
    return setup if setup.host in setup.humans else with_new_host(setup, present)


def with_new_host(setup: Setup, present: Container[str]) -> Setup:
    return replace(setup, host=min(setup.humans, key=lambda player: player not in present))


def with_entropy(setup: Setup, seat: int, request: AddEntropy) -> Setup:
    if setup.game is not None or request.commitment != commitment_to(setup.secret):
        raise Refusal("entropy_late")
    return setup.with_chair(seat, entropy=request.value)


def for_rematch(setup: Setup) -> Setup:
    """The same table before the start, less those who left, and with a new secret."""
    staying = (chair for chair in setup.chairs if not (chair.player and chair.level))
    chairs = tuple(replace(chair, entropy="") for chair in staying)
    return replace(setup, chairs=chairs, secret=new_secret(), game=None)


def check_waiting(setup: Setup) -> None:
    if setup.game is not None:
        raise Refusal("already_started")
