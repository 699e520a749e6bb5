"""Tell those at a table who is there and how its game stands."""

from collections import deque
from collections.abc import Callable, Container, Iterable

import trio
from msgspec.structs import replace

from loba_common.shuffle import commitment_to
from loba_common.view import public_view, seen_from, view_of
from loba_protocol.lobby import Chat, ChatHistory, TableRow
from loba_protocol.tables import Clock, Player, Proposal, Recap, TableInfo
from loba_server import limits
from loba_server.people.directory import People
from loba_server.people.user import User, broadcast
from loba_server.tables.stakes import owed, stakes_of
from loba_server.tables.table import Table


class Announcer:
    def __init__(self, table: Table, people: People) -> None:
        self._table, self._people = table, people
        self._chat: deque[Chat] | None = None  # made when needed, as most tables are silent
        self._told: TableInfo | None = None

    def remember(self, line: Chat) -> None:
        self._chat = self._chat or deque(maxlen=limits.CHAT_HISTORY_LINES)
        self._chat.append(line)

    def tell_company(self) -> list[User]:
        """If that has changed. Newcomers are told all, and are given back."""
        table = self._table
        info, newcomers = self._describe(), table.attendance.take_newcomers()
        for user in newcomers if info == self._told else table.attendance.users.values():
            user.send(replace(info, you=table.seat_of.get(user.id)))
        self._told = info
        for user in newcomers:
            if game := table.game:
                events = game.log[-limits.RECAP_EVENTS :]
                user.send(Recap(game.hand_no, events, game.sheet, game.went_out))
                user.send(view_of(game, table.seat_of.get(user.id)))
                self.tell_clock([user])
            if not user.screen:
                user.send(ChatHistory(tuple(self._chat or ())))
        return newcomers

    def tell_position(self, but: Container[User]) -> None:
        table, game = self._table, self._table.game
        assert game
        public = public_view(game)
        for person, user in table.attendance.users.items():
            if user not in but:
                user.send(seen_from(public, game, table.seat_of.get(person)))

    def tell_clock(self, users: Iterable[User]) -> None:
        table, timer = self._table, self._table.setup.turn_seconds
        if timer and table.playing and table.attendance.paused_at is None:
            broadcast(users, Clock(max(0.0, table.turn_began + timer - trio.current_time())))

    def _describe(self) -> TableInfo:
        table, setup, here = self._table, self._table.setup, self._table.attendance
        name_of, game = self._people.name_of, table.game
        chips = owed(stakes_of(setup.chairs, game)) if game and game.pot else {}
        players = (
            Player(
                name=name,
                bot=chair.level is not None,
                connected=chair.level is not None or chair.person in here.users,
                level=chair.level,
                stand_in=chair.person in here.stood_in_for,
                entropy=chair.entropy,
                removed=chair.removed,
                gave_up=chair.gave_up,
                owner=name_of(chair.lent_by) if chair.lent_by else "",
                accepted=chair.accepted,
                chips=chips.get(chair.owner or 0, 0),
                emblem=self._people.by_id[chair.person].emblem if chair.person else "",
            )
            for name, chair in zip(table.names, setup.chairs, strict=True)
        )
        return TableInfo(
            table=table.number,
            you=None,
            host=table.seat_of.get(table.host or 0, 0),
            rules=setup.rules,
            players=tuple(players),
            seats=_seats(table),
            preset=setup.preset,
            status=table.status,
            watchers=tuple(user.name for user in table.watchers),
            hints=setup.allows_hints,
            turn_seconds=setup.turn_seconds,
            commitment=commitment_to(setup.secret),
            game=setup.game,
            hosted=not setup.tournament,
            memory_aids=setup.memory_aids,
            last_hand=setup.last_hand,
            kept=setup.kept,
            asks=tuple(
                replace(ask, name=here.users[person].name)  # which may have changed
                for person, ask in table.asks.items()
                if person in here.users
            ),
            proposal=self._proposal(),
            removed=tuple(name_of(bar.person) for bar in setup.barred),
            terms=setup.terms,
            want_rematch=tuple(name_of(p) for p in table.want_rematch if p in here.users),
            protected=(
                *(user.name for user in here.users.values() if user.organizer),
                *(name_of(bar.person) for bar in setup.barred if bar.by_organizer),
            ),
        )

    def _proposal(self) -> Proposal | None:
        table, name_of = self._table, self._people.name_of
        if table.poll is None:
            return None
        awaited = sorted(yet_to_agree(table), key=lambda each: table.setup.chair_of(each) or 0)
        return Proposal(table.poll.ending, name_of(table.poll.by), tuple(map(name_of, awaited)))


def yet_to_agree(table: Table) -> set[int]:
    """A phone that locks has not agreed. Where chips hang on a stop, nothing stands in for that."""
    assert table.poll
    setup, here, stopping = table.setup, table.attendance, table.poll.ending == "stop"
    asked = table.still_in | table.holders if stopping else table.still_in
    needed = table.holders if stopping and (setup.rules.stake or setup.was_kept) else set()
    excused = here.long_gone - (here.present & table.seat_of.keys()) - needed
    return asked - excused - table.poll.agreed


def row_of(table: Table, name_of: Callable[[int], str]) -> TableRow:
    setup, game = table.setup, table.game
    progress = (game.scores, game.hand_no) if game else ((), 0)
    about = _seats(table), setup.preset, table.status, *progress, setup.kept, setup.terms
    owners = tuple(name_of(chair.lent_by) for chair in setup.chairs if chair.lent_by)
    return TableRow(table.number, table.names, *about, owners)


def _seats(table: Table) -> int:
    return table.setup.seats if table.game is None else len(table.setup.chairs)
