"""Requests at a table: who may ask it for which of its operations."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import trio
from msgspec.structs import replace

from loba_common.moves import Move
from loba_common.refusal import Refusal
from loba_common.view import view_of
from loba_protocol.lobby import Terms
from loba_protocol.tables import (
    AcceptTerms,
    AddBot,
    AddEntropy,
    AnswerAsk,
    AskHint,
    AskRematch,
    AskSeat,
    Back,
    GiveSeat,
    Hint,
    Propose,
    Readmit,
    Rematch,
    Remove,
    RemoveWatcher,
    Resume,
    StandIn,
    Start,
    Vote,
)
from loba_server.bots.workers.runner import BotRunner
from loba_server.config import Presets
from loba_server.people.user import User, notify
from loba_server.routes import Route, Routes
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.votes import Votes
from loba_server.tables.watchers import Watchers, check_host, owner_of

_Handler = Callable[[Table, User, Any], None]


class TableRequests:
    def __init__(
        self,
        tables: OpenTables,
        votes: Votes,
        watchers: Watchers,
        presets: Presets,
        grace: float,
        bot_runner: BotRunner,
    ) -> None:
        self._tables, self._watchers, self._presets = tables, watchers, presets
        self._grace, self._bot_runner = grace, bot_runner
        for_anyone: dict[type, _Handler] = {AskSeat: watchers.ask, AnswerAsk: watchers.answer}
        for_players: dict[type, _Handler] = {
            AcceptTerms: _accept_terms,
            AddEntropy: _add_entropy,
            AskRematch: lambda table, user, _: table.ask_rematch(user.id),
            Back: lambda table, user, _: table.attendance.welcome_back(user.id),
            StandIn: self._stand_in,
            Propose: votes.propose,
            Vote: votes.vote,
            Resume: votes.resume,
        }
        for_the_host: dict[type, _Handler] = {
            AddBot: _add_bot,
            Start: lambda table, _user, _: table.start(),
            Rematch: self._rematch,
            Remove: self._remove,
            GiveSeat: watchers.give_seat,
            RemoveWatcher: watchers.remove,
            Readmit: watchers.readmit,
        }
        checks = ((None, for_anyone), (_seat_of, for_players), (check_host, for_the_host))
        self.routes: Routes = {
            kind: Route(partial(self._at_table, check, handler))
            for check, handlers in checks
            for kind, handler in handlers.items()
        }
        self.routes[AskHint] = Route(self._hint, heavy=True)

    def play(self, user: User, move: Move, seq: int | None) -> None:
        table = self._tables.at(user)
        seat = _seat_of(table, user)
        try:  # `guarding` is too dear to enter at every move
            table.move(seat, move, seq, by=user.person)
            table.attendance.welcome_back(user.id)
        except Refusal:
            raise
        except Exception:
            with self._tables.guarding(table, refusing=True):
                raise

    def _at_table(
        self,
        check: Callable[[Table, User], object] | None,
        handler: _Handler,
        user: User,
        request: object,
    ) -> None:
        table = self._tables.at(user)
        if check:
            check(table, user)
        with self._tables.guarding(table, refusing=True):
            handler(table, user, request)

    def _stand_in(self, table: Table, user: User, request: StandIn) -> None:
        owner, game = owner_of(table, request.seat), table.game
        host_may = user.id == table.host and owner not in table.attendance.users
        awaited = game is not None and request.seat in game.awaited
        if not (host_may or (awaited and trio.current_time() - table.moved_at >= self._grace)):
            name = table.names[request.seat]
            raise Refusal("too_soon", name=name, seconds=math.ceil(self._grace))
        table.attendance.stand_in_for(owner)

    def _rematch(self, table: Table, user: User, request: Rematch) -> None:
        if table.status != "finished":
            raise Refusal("not_finished")
        setup, askers = seating.for_rematch(table.setup, table.attendance.present), set(table.asks)
        if request.change:
            setup = seating.with_choices(setup, request.change, self._presets, user.id)
        other_terms = setup.terms not in (table.setup.terms, Terms())
        table.rearrange(setup)
        self._watchers.review(table)  # which seats those who put their names down
        for person in askers & table.seat_of.keys() if other_terms else ():
            table.rearrange(table.setup.with_chair(table.seat_of[person], accepted=False))

    def _remove(self, table: Table, user: User, request: Remove) -> None:
        if table.setup.kept:  # its players are away by agreement
            raise Refusal("game_kept")
        seats = table.seat_of.values() if table.game else range(len(table.setup.chairs))
        if request.seat not in seats or request.seat == table.seat_of[user.id]:
            raise Refusal("bad_seat")
        self._watchers.check_removable(table.setup.chairs[request.seat].person)
        self._tables.unseat(table, request.seat, "removed", by_organizer=user.organizer)

    async def _hint(self, user: User, _: AskHint) -> None:
        table = self._tables.at(user)
        seat, game = _seat_of(table, user), table.game
        if not table.setup.allows_hints:
            raise Refusal("no_hints")
        if game is None:
            raise Refusal("not_started")
        view = view_of(game, seat)
        if not view.my_turn:
            raise Refusal("not_your_turn")
        if not table.setup.coached:
            table.rearrange(replace(table.setup, coached=True))
        others = (each for each in table.attendance.users.values() if each is not user)
        notify(others if table.setup.among_people else (), "hint_used", name=user.name)
        user.send(Hint(game.seq, await self._bot_runner.advise(game.rules, view, game.log)))


def _seat_of(table: Table, user: User) -> int:
    if (seat := table.seat_of.get(user.id)) is None:
        raise Refusal("not_seated")
    return seat


def _accept_terms(table: Table, user: User, request: AcceptTerms) -> None:
    seating.check_terms(table.setup, request.terms)
    table.rearrange(table.setup.with_chair(table.seat_of[user.id], accepted=True))


def _add_entropy(table: Table, user: User, request: AddEntropy) -> None:
    table.rearrange(seating.with_entropy(table.setup, table.seat_of[user.id], request))


def _add_bot(table: Table, _: User, request: AddBot) -> None:
    table.rearrange(seating.with_bot(table.setup, request.level))
