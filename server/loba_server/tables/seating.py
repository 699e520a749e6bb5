"""Who may sit where. Each function gives a table's next setup, or refuses."""

from collections.abc import Container

from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, with_options
from loba_common.shuffle import commitment_to
from loba_protocol.cast import next_bot
from loba_protocol.lobby import Create, Terms, check_turn_seconds
from loba_protocol.tables import AddEntropy
from loba_server import limits
from loba_server.config import Presets
from loba_server.people.user import User
from loba_server.tables.setup import Barred, Chair, TableSetup, new_secret

DEFAULT_LEVEL: Level = "normal"


def opened(request: Create, presets: Presets, host: int) -> TableSetup:
    preset = presets.default if request.preset is None else request.preset
    seats = MAX_SEATS if request.seats is None else request.seats
    if preset not in presets.by_name:
        raise Refusal("unknown_preset", choices=", ".join(presets.by_name))
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
    check_turn_seconds(request.turn_seconds)
    return TableSetup(
        preset=preset,
        rules=with_options(presets.by_name[preset], request.rules or {}),
        seats=seats,
        hints=bool(request.hints),
        hints_alone=request.hints is None,
        memory_aids=request.memory_aids,
        turn_seconds=request.turn_seconds,
        host=host,
        chairs=(Chair(host),),
    )


def check_terms(setup: TableSetup, shown: Terms | None) -> None:
    if shown not in (None, setup.terms):
        raise Refusal("terms_changed")


def with_player(setup: TableSetup, person: int) -> TableSetup:
    if person in setup.players:  # at a kept game
        return setup
    if (seat := seat_left_by(setup, person)) is None:
        return _with(setup, Chair(person))
    if setup.chairs[seat].owner != person:
        return setup.with_chair(seat, level=None)
    return with_owner_back(setup, seat, {person})


def seat_left_by(setup: TableSetup, person: int) -> int | None:
    """One that they may take back."""
    seat = setup.chair_of(person)
    removed = seat is not None and setup.chairs[seat].removed and setup.chairs[seat].owner == person
    return None if removed else seat


def with_owner_back(setup: TableSetup, seat: int, present: Container[int]) -> TableSetup:
    owner = setup.chairs[seat].owner
    back = setup.with_chair(seat, person=owner, lent_by=None, level=None, gave_up=False)
    return _with_a_host(back, present)


def with_bot(setup: TableSetup, level: Level | None) -> TableSetup:
    level = level or DEFAULT_LEVEL
    _check_room(setup)
    return _with(setup, Chair(bot=next_bot(level, tuple(c.bot for c in setup.chairs)), level=level))


def _with(setup: TableSetup, chair: Chair) -> TableSetup:
    _check_room(setup)
    return replace(setup, chairs=(*setup.chairs, chair))


def _check_room(setup: TableSetup) -> None:
    check_waiting(setup)
    if len(setup.chairs) >= setup.seats:
        raise Refusal("table_full")


def with_substitute(
    setup: TableSetup, seat: int, person: int, since: int, present: Container[int]
) -> TableSetup:
    """They stake a bot's seat, and only play a person's."""
    if (owner := setup.chairs[seat].owner) == person:
        return with_owner_back(setup, seat, present)
    whose = {"lent_by": owner} if owner else {"since": since}
    return _with_a_host(setup.with_chair(seat, person=person, level=None, **whose), present)


def with_late_seat(setup: TableSetup, chair: Chair) -> TableSetup:
    chairs = (*setup.chairs, chair)
    seats = max(setup.seats, len(chairs))
    return replace(setup, chairs=chairs, seats=seats, late_seats=setup.late_seats + 1)


def vacated(
    setup: TableSetup,
    seat: int,
    present: Container[int],
    *,
    removed: bool = False,
    gave_up: bool = False,
) -> TableSetup:
    """Before the start the seat goes; after it, a bot plays on."""
    if setup.game is None and not setup.tournament:  # at a tournament's, no other may take it
        setup = replace(setup, chairs=setup.chairs[:seat] + setup.chairs[seat + 1 :])
    elif setup.chairs[seat].lent_by:  # whoever only plays it cannot give it up
        setup = setup.with_chair(seat, level=DEFAULT_LEVEL)
    else:
        setup = setup.with_chair(seat, level=DEFAULT_LEVEL, removed=removed, gave_up=gave_up)
    return _with_a_host(setup, present)


def kept_for(setup: TableSetup, people: Container[int]) -> TableSetup:
    """They have their seats again, and it waits for them alone."""
    for seat, chair in enumerate(setup.chairs):
        if chair.owner and chair.owner in people:
            setup = with_owner_back(readmitted(setup, chair.owner), seat, ())
        elif chair.person:
            setup = setup.with_chair(seat, level=DEFAULT_LEVEL)
    return _with_a_host(replace(setup, kept=True, was_kept=True, idle_seconds=0), ())


def _with_a_host(setup: TableSetup, present: Container[int]) -> TableSetup:
    if setup.host and setup.players and setup.host not in setup.players:
        return replace(setup, host=min(setup.players, key=lambda person: person not in present))
    return setup


def barring(setup: TableSetup, bar: Barred) -> TableSetup:
    """A host's bars make way first, or a host could push out the organizer's."""
    barred = sorted((*setup.barred, bar), key=lambda each: each.by_organizer)
    return replace(setup, barred=tuple(barred[-limits.REMOVED_A_TABLE :]))


def readmitted(setup: TableSetup, person: int) -> TableSetup:
    chairs = (replace(c, removed=False) if c.owner == person else c for c in setup.chairs)
    barred = (bar for bar in setup.barred if bar.person != person)
    return replace(setup, chairs=tuple(chairs), barred=tuple(barred))


def merged(setup: TableSetup, old: int, into: int) -> TableSetup:
    def same(person: int | None) -> int | None:
        return into if person == old else person

    chairs = [replace(c, person=same(c.person), lent_by=same(c.lent_by)) for c in setup.chairs]
    chairs = [replace(c, lent_by=None) if c.lent_by == c.person else c for c in chairs]
    barred = (replace(bar, person=into) if bar.person == old else bar for bar in setup.barred)
    return replace(setup, chairs=tuple(chairs), barred=tuple(barred), host=same(setup.host))


def is_barred(setup: TableSetup, user: User) -> bool:
    """Neither the same name on a new device is a way back, nor a new name at the same address."""
    stranger = setup.chair_of(user.id) is None
    suspect = setup.bars(user.person.asked_for) or any(
        bar.address == user.address for bar in setup.barred
    )
    return (setup.bars(user.id) or (stranger and suspect)) and not (user.organizer or user.screen)


def with_entropy(setup: TableSetup, seat: int, request: AddEntropy) -> TableSetup:
    if setup.game is not None or request.commitment != commitment_to(setup.secret):
        raise Refusal("entropy_late")
    return setup.with_chair(seat, entropy=request.value)


def for_rematch(setup: TableSetup, present: Container[int]) -> TableSetup:
    """The same table before the start, less those who left, and with a new secret.

    Whoever is away, or was only playing somebody else's seat, is not in for it unasked.
    """

    def anew(chair: Chair) -> Chair:
        if chair.person is None:
            return Chair(bot=chair.bot, level=chair.level)
        agreed = chair.person in present and not chair.lent_by
        return Chair(chair.person, accepted=agreed or setup.terms == Terms())

    staying = (chair for chair in setup.chairs if not (chair.person and chair.level))
    return replace(
        setup,
        chairs=tuple(map(anew, staying)),
        secret=new_secret(),
        game=None,
        late_seats=0,
        **dict.fromkeys(("last_hand", "kept", "was_kept", "coached"), False),
    )


def with_choices(setup: TableSetup, request: Create, presets: Presets, by: int) -> TableSetup:
    """For a table that has not started. Where it has terms, a change asks the others again."""
    chosen = opened(request, presets, setup.host or 0)
    if chosen.seats < len(setup.chairs):
        raise Refusal("seat_count", low=len(setup.chairs), high=MAX_SEATS)
    same, free = (chosen.rules, chosen.hints) == (setup.rules, setup.hints), chosen.terms == Terms()
    chairs = (
        replace(c, accepted=free or c.person in (None, by) or (same and c.accepted))
        for c in setup.chairs
    )
    return replace(chosen, chairs=tuple(chairs), barred=setup.barred)


def check_waiting(setup: TableSetup) -> None:
    if setup.game is not None:
        raise Refusal("already_started")
