"""Watchers who ask for a seat, and those who are sent away."""

import logging
from collections.abc import Iterable

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_common.state import Game
from loba_common.table_moves import has_room
from loba_protocol.tables import (
    AnswerAsk,
    AskSeat,
    GiveSeat,
    Readmit,
    RemoveWatcher,
    SeatAsk,
    SeatGiven,
)
from loba_server.people.directory import People
from loba_server.people.user import Online, User, broadcast, notify
from loba_server.tables import seating
from loba_server.tables.setup import Barred, Chair
from loba_server.tables.table import Table

log = logging.getLogger(__name__)


class Watchers:
    def __init__(self, people: People, online: Online) -> None:
        self._people, self._online = people, online

    def ask(self, table: Table, user: User, request: AskSeat) -> None:
        """Only a stranger to a running game needs the host's leave."""
        if user.id in table.seat_of:
            raise Refusal("already_seated")
        seating.check_terms(table.setup, request.terms)
        left_it = seating.seat_left_by(table.setup, user.id) is not None
        if table.game is None or (table.playing and left_it):
            sit_down(table, user)
            return
        if table.setup.tournament:
            raise Refusal("no_host")
        if table.playing:
            _check_late(table, table.game, user, request.seat)
        ask = SeatAsk(user.name, request.seat if table.playing else None, not table.playing)
        table.set_asks({**table.asks, user.id: ask})

    def answer(self, table: Table, user: User, request: AnswerAsk) -> None:
        """The asker's own no withdraws it."""
        asker = self.named(table, request.name)
        if asker is not user or request.accept:
            check_host(table, user)
        if (ask := table.asks.get(asker.id)) is None:
            raise Refusal("no_ask")
        if request.accept:
            if table.game and table.playing:
                _check_late(table, table.game, asker, ask.seat)
            table.set_asks({**table.asks, asker.id: replace(ask, accepted=True)})
        else:
            _drop_ask(table, asker.id)
            notify([asker] if asker is not user else [], "seat_denied")

    def give_seat(self, table: Table, _: User, request: GiveSeat) -> None:
        if table.setup.kept:  # the owner may be playing elsewhere
            raise Refusal("game_kept")
        if table.status == "finished":
            raise Refusal("game_is_over")
        if owner_of(table, request.seat) in table.attendance.users:
            raise Refusal("not_away", name=table.names[request.seat])
        watcher = self.named(table, request.name)
        if table.setup.chair_of(watcher.id) is not None:
            raise Refusal("already_seated")
        hand_over(table, request.seat, watcher)

    def remove(self, table: Table, user: User, request: RemoveWatcher) -> None:
        watcher = self.named(table, request.name)
        self.check_removable(watcher.id)
        self.send_away(table, watcher, by_organizer=user.organizer)
        log.info("%s removes %s from table %d", user.name, watcher.name, table.number)

    def check_removable(self, person: int | None) -> None:
        """While they are away, it goes by whether they have been the organizer."""
        user, known = self._online.people.get(person or 0), self._people.by_id.get(person or 0)
        if user.organizer if user else known and known.organizer:
            raise Refusal("is_organizer")

    def send_away(self, table: Table, user: User, *, by_organizer: bool) -> None:
        bar = Barred(user.id, self._online.own_address(user.id), by_organizer)
        table.rearrange(seating.barring(table.setup, bar))
        table.attendance.dismiss(user, "removed")

    def readmit(self, table: Table, user: User, request: Readmit) -> None:
        barred = [
            each for each in self._people.namesakes(request.name) if table.setup.bars(each.id)
        ]
        if not barred:
            raise Refusal("not_penalized", name=request.name)
        person = barred[0]
        theirs = any(bar.person == person.id and bar.by_organizer for bar in table.setup.barred)
        if theirs and not user.organizer:
            raise Refusal("organizers_word", name=person.name)
        self.let_back(table, person.id)

    def let_back(self, table: Table, person: int) -> None:
        table.rearrange(seating.readmitted(table.setup, person))
        notify(self._online.those_of(person), "readmitted", table=table.number)

    def named(self, table: Table, name: str) -> User:
        for user in self._online.those_of(*(each.id for each in self._people.namesakes(name))):
            if user in table.watchers:
                return user
        raise Refusal("not_watching")

    def review(self, table: Table) -> None:
        """Seat whoever can be seated now."""
        users = table.attendance.users
        if table.game is None or (table.game.phase == "hand_over" and not table.setup.kept):
            for person, ask in table.asks.items():
                if person not in users or person in table.seat_of:
                    _drop_ask(table, person)
                elif ask.accepted or table.game is None:
                    _drop_ask(table, person)
                    _seat(table, users[person], ask.seat)


def check_host(table: Table, user: User) -> None:
    if table.host is None:
        raise Refusal("no_host")
    if user.id != table.host:
        raise Refusal("not_host", name=table.names[table.seat_of[table.host]])


def owner_of(table: Table, seat: int) -> int:
    for person, owned in table.seat_of.items():
        if owned == seat:
            return person
    raise Refusal("bad_seat")


def hand_over(table: Table, seat: int, user: User) -> None:
    """An absent player's seat, at once and with its cards, until they come back."""
    log.info("%s's seat at table %d goes to %s", table.names[seat], table.number, user.name)
    broadcast(table.attendance.users.values(), SeatGiven(table.names[seat], to=user.name))
    _substitute(table, seat, user)


def _substitute(table: Table, seat: int, user: User) -> None:
    since, here = len(table.game.sheet) if table.game else 0, table.attendance
    setup = seating.with_substitute(table.setup, seat, user.id, since, here.present)
    table.rearrange(setup)
    here.admit(user)


def take_back(table: Table, user: User) -> None:
    """A seat that somebody else has played while they were away."""
    seat, before, here = table.setup.chair_of(user.id), table.seat_of, table.attendance
    if seat is not None and table.status != "finished":
        broadcast(here.users.values(), SeatGiven(table.names[seat], to=user.name))
        table.rearrange(seating.with_owner_back(table.setup, seat, here.present))
        _show_as_watchers(table, before)


def _check_not_beside_own_seat(table: Table, user: User) -> None:
    """Two who have played each other can never be confirmed as one."""
    owner = user.person.asked_for
    if user.person.claims and owner in table.seat_of and owner not in table.attendance.users:
        raise Refusal("seat_waits", name=table.names[table.seat_of[owner]])


def sit_down(table: Table, user: User) -> None:
    if table.game is None:
        _check_not_beside_own_seat(table, user)
    before = table.seat_of
    table.rearrange(seating.with_player(table.setup, user.id))
    table.attendance.admit(user)
    _show_as_watchers(table, before)


def _show_as_watchers(table: Table, were_seated: Iterable[int]) -> None:
    for person in were_seated:
        if person not in table.seat_of and (user := table.attendance.users.get(person)):
            table.attendance.admit(user)


def _drop_ask(table: Table, person: int) -> None:
    table.set_asks({other: ask for other, ask in table.asks.items() if other != person})


def _check_late(table: Table, game: Game, user: User, seat: int | None) -> None:
    chairs, here = table.setup.chairs, table.attendance
    if table.setup.chair_of(user.id) not in (None, seat):
        raise Refusal("already_seated")
    if seat != table.seat_of.get(user.person.asked_for, seat):
        _check_not_beside_own_seat(table, user)
    if seat is None:
        if not has_room(game.rules, game.scores, game.hand_no):
            raise Refusal("no_late_seat", most=MAX_SEATS)
        return
    if seat not in range(len(chairs)) or game.out[seat]:
        raise Refusal("bad_seat")
    owner = chairs[seat].person
    if owner in table.seat_of and (owner in here.users or owner not in here.stood_in_for):
        raise Refusal("not_away", name=table.names[seat])


def _seat(table: Table, user: User, seat: int | None) -> None:
    try:
        if (game := table.game) is None:
            sit_down(table, user)
            return
        _check_late(table, game, user, seat)
        if seat is None:
            table.add_seat(Chair(user.id, since=len(game.sheet)))
        else:
            _substitute(table, seat, user)
        log.info("%s joins the game at table %d", user.name, table.number)
    except Refusal:
        notify([user], "seat_gone")
