"""A table agrees to stop its game, or to keep it for another night; and takes a kept one up."""

import logging

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.tables import Ending, Propose, Resume, Vote
from loba_server import limits
from loba_server.people.user import User, notify
from loba_server.tables import seating
from loba_server.tables.announcer import yet_to_agree
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Poll, Table

log = logging.getLogger(__name__)


class Votes:
    """Its requests come from players who have a seat at the table."""

    def __init__(self, tables: OpenTables) -> None:
        self._tables = tables

    def propose(self, table: Table, user: User, request: Propose) -> None:
        if table.setup.tournament:
            raise Refusal("no_host")
        if not table.playing:
            raise Refusal("game_is_over" if table.game else "not_started")
        if table.setup.kept:
            raise Refusal("game_kept")
        others = table.still_in | table.holders
        if user.id not in table.still_in and (others or request.ending == "keep"):
            raise Refusal("not_in")
        if request.ending == "keep":
            self._check_room_to_keep(table)
        table.attendance.welcome_back(user.id)
        poll = _poll_on(table, request.ending)
        _agree(table, poll or Poll(request.ending, user.id, _basis(table), frozenset()), user)

    def vote(self, table: Table, user: User, request: Vote) -> None:
        if (poll := _poll_on(table, request.ending)) is None:
            raise Refusal("no_proposal")
        if user.id not in table.still_in | poll.agreed:
            raise Refusal("not_in")
        if request.agree:
            _agree(table, poll, user)
        else:
            table.set_poll(None)
            notify(table.attendance.users.values(), "plays_on", name=user.name)

    def resume(self, table: Table, _user: User, _: Resume) -> None:
        """Without waiting any longer: bots play for those who have not come."""
        if not table.setup.kept:
            raise Refusal("not_kept")
        self._resume(table)

    def review(self, table: Table) -> None:
        """Do what the table's latest change has decided."""
        users = table.attendance.users
        if table.setup.kept and table.seat_of.keys() <= users.keys():
            self._resume(table)
        if (poll := table.poll) is None:
            return
        may_propose = table.still_in if poll.ending == "keep" else table.seat_of
        if poll.basis != _basis(table) or poll.by not in may_propose:
            table.set_poll(None)
            notify(users.values() if table.playing else (), "proposal_lapsed")
        elif not yet_to_agree(table):
            table.set_poll(None)
            self._tables.keep(table) if poll.ending == "keep" else _stop(table)

    def _check_room_to_keep(self, table: Table) -> None:
        """Kept games never make way, so without a limit they could fill the server for good."""
        others = (each for each in self._tables.by_number.values() if each is not table)
        if (
            sum(each.setup.kept or bool(_poll_on(each, "keep")) for each in others)
            >= limits.KEPT_GAMES
        ):
            raise Refusal("too_many_kept", most=limits.KEPT_GAMES)

    def _resume(self, table: Table) -> None:
        users = table.attendance.users
        setup = table.setup
        for person in table.seat_of.keys() - users.keys():
            setup = seating.vacated(setup, table.seat_of[person], table.attendance.present)
        table.rearrange(replace(setup, kept=False, was_kept=True))
        for user in list(users.values()):
            table.attendance.admit(user)
        log.info("Table %d takes up its game again", table.number)
        self._tables.announce(table)
        notify(users.values(), "resumed")


def _poll_on(table: Table, ending: Ending) -> Poll | None:
    return table.poll if table.poll and table.poll.ending == ending else None


def _agree(table: Table, poll: Poll, user: User) -> None:
    table.set_poll(poll._replace(agreed=poll.agreed | {user.id}))


def _basis(table: Table) -> object:
    return table.setup.game, table.playing, table.game and len(table.game.sheet)


def _stop(table: Table) -> None:
    table.stop()
    if table.game is None:
        notify(table.attendance.users.values(), "called_off")
