"""A table agrees to stop its game, or to keep it for another night; and takes a kept one up."""

import logging
from dataclasses import dataclass

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.tables import Ending, Proposal, Propose, Resume, Vote
from loba_server import limits
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.notices import tell
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User

log = logging.getLogger(__name__)


@dataclass
class _Poll:
    ending: Ending
    by: User
    basis: object  # people agree to the totals that they see, so it lapses when a hand is scored
    agreed: set[str]


class Proposals:
    def __init__(self, tables: OpenTables, whereabouts: Whereabouts) -> None:
        self._tables, self._whereabouts = tables, whereabouts
        self._polls: dict[Table, _Poll] = {}

    def propose(self, table: Table, user: User, request: Propose) -> None:
        _check_seated(table, user)
        if not table.host:
            raise Refusal("no_host")
        if not table.playing:
            raise Refusal("game_is_over" if table.game else "not_started")
        if table.record.kept:
            raise Refusal("game_kept")
        still_in = _still_in(table)
        if user.player not in still_in and (still_in or request.ending == "keep"):
            raise Refusal("not_in")
        if request.ending == "keep":
            self._check_room_to_keep(table)
        table.welcome_back(user.player)
        poll = self._polls.get(table)
        if poll and poll.ending == request.ending:
            poll.agreed.add(user.player)
        else:
            self._polls[table] = _Poll(request.ending, user, _basis(table), {user.player})

    def vote(self, table: Table, user: User, request: Vote) -> None:
        _check_seated(table, user)
        poll = self._polls.get(table)
        if poll is None or poll.ending != request.ending:
            raise Refusal("no_proposal")
        if user.player not in _still_in(table) | poll.agreed:
            raise Refusal("not_in")
        if request.agree:
            poll.agreed.add(user.player)
        else:
            self._end(table)
            tell(table.users.values(), "plays_on", name=user.name)

    def resume(self, table: Table, user: User, _: Resume) -> None:
        """Without waiting any longer: bots play for those who have not come."""
        _check_seated(table, user)
        if not table.record.kept:
            raise Refusal("not_kept")
        _resume(table)

    def review(self, table: Table) -> None:
        if table.record.kept and table.seat_of.keys() <= table.users.keys():
            _resume(table)
        if (poll := self._polls.get(table)) is None:
            return
        may_propose = _still_in(table) if poll.ending == "keep" else table.seat_of
        if poll.basis != _basis(table) or poll.by.player not in may_propose:
            self._end(table)
            tell(table.users.values() if table.playing else (), "proposal_lapsed")
            return
        # A phone that locks has not agreed: its owner counts until a bot stands in.
        awaited = _still_in(table) - table.stood_in_for - poll.agreed
        if not awaited:
            self._end(table)
            self._keep(table) if poll.ending == "keep" else _stop(table)
            return
        names = tuple(chair.name for chair in table.record.chairs if chair.player in awaited)
        if table.proposal != (proposal := Proposal(poll.ending, poll.by.name, names)):
            table.proposal = proposal
            table.announce()

    def forget(self, table: Table, _why: object) -> None:
        self._polls.pop(table, None)

    def _check_room_to_keep(self, table: Table) -> None:
        """Kept games never make way, so without a limit they could fill the server for good."""
        kept = {each for each in self._tables.by_number.values() if each.record.kept}
        kept |= {each for each, poll in self._polls.items() if poll.ending == "keep"}
        if len(kept - {table}) >= limits.KEPT_GAMES:
            raise Refusal("too_many_kept", most=limits.KEPT_GAMES)

    def _end(self, table: Table) -> None:
        del self._polls[table]
        table.proposal = None
        table.announce()

    def _keep(self, table: Table) -> None:
        record = table.record
        for player in table.seat_of.keys() - _still_in(table):  # nobody need wait for them
            record = seating.vacated(record, table.seat_of[player], table.present)
        table.rearrange(replace(record, kept=True), quietly=True)
        log.info("Table %d keeps its game for another night", table.number)
        self._whereabouts.vacate(table, "kept")
        table.stood_in_for.clear()
        table.announce()


def _check_seated(table: Table, user: User) -> None:
    if user.player not in table.seat_of:
        raise Refusal("not_seated")


def _still_in(table: Table) -> set[str]:
    """With those who may yet re-enter."""
    seats = {*table.game.seats_in, *table.game.offers} if table.game else set()
    return {player for player, seat in table.seat_of.items() if seat in seats}


def _basis(table: Table) -> object:
    return table.record.game, table.playing, table.game and len(table.game.sheet)


def _stop(table: Table) -> None:
    table.stop()
    if table.game is None:
        tell(table.users.values(), "called_off")


def _resume(table: Table) -> None:
    record = table.record
    for player in table.seat_of.keys() - table.users.keys():
        record = seating.vacated(record, table.seat_of[player], table.present)
    table.rearrange(replace(record, kept=False), quietly=True)
    for user in list(table.users.values()):
        table.admit(user)
    log.info("Table %d takes up its game again", table.number)
    tell(table.users.values(), "resumed")
