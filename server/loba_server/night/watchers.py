"""Watchers who ask for a seat, and those whom a host sends away."""

import logging

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_common.state import Game
from loba_common.table_moves import has_room
from loba_protocol.tables import AnswerAsk, AskSeat, Readmit, RemoveWatcher, SeatAsk
from loba_protocol.text import likeness
from loba_server.lobby.table_requests import check_host
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.notices import tell
from loba_server.storage.table_record import Chair
from loba_server.tables import seating
from loba_server.tables.table import Table
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class Watchers:
    def __init__(self, whereabouts: Whereabouts) -> None:
        self._whereabouts = whereabouts

    def ask(self, table: Table, user: User, request: AskSeat) -> None:
        """Only a stranger to a running game needs the host's leave."""
        if user.player in table.seat_of:
            raise Refusal("already_seated")
        left_it = any(c.player == user.player and not c.removed for c in table.record.chairs)
        if table.game is None or (table.playing and left_it):
            _sit_down(table, user)
            return
        if not table.host:
            raise Refusal("no_host")
        if table.playing:
            _check_late(table, table.game, user, request.seat)
        seat = request.seat if table.playing else None
        table.asks[user.player] = SeatAsk(user.name, seat, accepted=not table.playing)
        table.announce()

    def answer(self, table: Table, user: User, request: AnswerAsk) -> None:
        """The asker's own no withdraws it."""
        asker = _watcher(table, request.name)
        if asker is not user or request.accept:
            check_host(table, user)
        if (ask := table.asks.get(asker.player)) is None:
            raise Refusal("no_ask")
        if request.accept:
            if table.game and table.playing:
                _check_late(table, table.game, asker, ask.seat)
            table.asks[asker.player] = SeatAsk(ask.name, ask.seat, accepted=True)
        else:
            del table.asks[asker.player]
            tell([asker] if asker is not user else [], "seat_denied")
        table.announce()

    def remove(self, table: Table, user: User, request: RemoveWatcher) -> None:
        check_host(table, user)
        watcher = _watcher(table, request.name)
        if watcher.organizer:
            raise Refusal("is_organizer")
        self._whereabouts.remove_watcher(table, watcher)
        log.info("%s removes %s from table %d", user.name, watcher.name, table.number)

    def readmit(self, table: Table, user: User, request: Readmit) -> None:
        check_host(table, user)
        self.let_back(table, request.name)

    def let_back(self, table: Table, name: str) -> None:
        record = seating.readmitted(table.record, name)
        if table.status == "finished":  # a result that is in stays the bot's
            record = replace(record, chairs=table.record.chairs)
        table.rearrange(record)
        if user := self._whereabouts.online.get(name):
            tell([user], "readmitted", table=table.number)

    def review(self, table: Table) -> None:
        """Seat whoever can be seated now."""
        if table.game is None or (table.game.phase == "hand_over" and not table.record.kept):
            for player, ask in list(table.asks.items()):
                if player not in table.users or player in table.seat_of:
                    del table.asks[player]
                elif ask.accepted or table.game is None:
                    del table.asks[player]
                    _seat(table, table.users[player], ask.seat)


def _watcher(table: Table, name: str) -> User:
    for user in table.watchers:
        if user.likeness == likeness(name):
            return user
    raise Refusal("not_watching")


def _check_late(table: Table, game: Game, user: User, seat: int | None) -> None:
    chairs = table.record.chairs
    if any(likeness(c.name) == user.likeness and at != seat for at, c in enumerate(chairs)):
        raise Refusal("already_seated")
    if seat is None:
        if not has_room(game.rules, game.scores, game.hand_no):
            raise Refusal("no_late_seat", most=MAX_SEATS)
        return
    if seat not in range(len(chairs)) or game.out[seat]:
        raise Refusal("bad_seat")
    owner = chairs[seat].player
    if owner in table.seat_of and (owner in table.users or owner not in table.stood_in_for):
        raise Refusal("not_away", name=chairs[seat].name)


def _sit_down(table: Table, user: User) -> None:
    table.rearrange(seating.with_player(table.record, user.player, user.name), quietly=True)
    table.admit(user)


def _seat(table: Table, user: User, seat: int | None) -> None:
    try:
        if (game := table.game) is None:
            _sit_down(table, user)
            return
        _check_late(table, game, user, seat)
        chair = Chair(user.name, user.player, since=len(game.sheet))
        if seat is None:
            table.add_seat(chair)
        else:
            record = seating.with_substitute(table.record, seat, chair, table.present)
            table.rearrange(record, quietly=True)
            table.admit(user)
        log.info("%s joins the game at table %d", user.name, table.number)
    except Refusal:
        table.announce()
        tell([user], "seat_gone")
