"""Somebody who has lost their token asks for their seat, and somebody who knows them answers."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import trio

from loba_common.refusal import Refusal
from loba_protocol.people import AnswerClaim, Claim, Claims
from loba_server import limits
from loba_server.alarm import Alarm
from loba_server.chores import Chores
from loba_server.people.directory import People
from loba_server.people.user import Online, User
from loba_server.rate_limit import RateLimit
from loba_server.routes import Route, Routes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Pending:
    claim: Claim
    table: Table
    owner: int  # the person whose seat it is
    nonce: str  # tells its maker from anybody else who asks under that name
    accepted: bool = False
    lapse: Alarm = field(default_factory=Alarm)


class PendingClaims:
    def __init__(self, people: People, online: Online, tables: OpenTables, chores: Chores) -> None:
        self.on_new: Callable[[Pending], None] = lambda _: None
        self.routes: Routes = {AnswerClaim: Route(self._answer)}
        self._people, self._online, self._tables, self._chores = people, online, tables, chores
        self._pending: dict[int, Pending] = {}  # by owner
        self._told: dict[User, tuple[Claim, ...]] = {}
        # Both for a seat and an address together, so that a stranger uses up nobody else's tries.
        self._tries = RateLimit(limits.CLAIM_BURST, 1 / limits.CLAIM_EVERY_SECONDS)
        self._denials = RateLimit(1, 1 / limits.CLAIM_DENIED_SECONDS)

    def ask(self, table: Table, owner: int, nonce: str, address: str) -> None:
        """Refuses until the claim has been accepted."""
        if not self._denials.has_room((owner, address)):
            raise Refusal("claim_denied")
        if owner not in self._pending and self._tries.allows((owner, address)):
            name = self._people.name_of(owner)
            self._open(Pending(Claim(name, table.number, address), table, owner, nonce))
        pending = self._pending.get(owner)
        if pending is None or pending.nonce != nonce:
            raise Refusal("claim_busy")
        pending.lapse.set(trio.current_time() + limits.CLAIM_LAPSE_SECONDS)
        if not pending.accepted:
            raise Refusal("claim_waiting")

    def _answer(self, user: User, request: AnswerClaim) -> None:
        for person in self._people.namesakes(request.name):
            if (pending := self._pending.get(person.id)) and pending in self._for(user):
                self.decide(pending, user.name, accept=request.accept)
                return
        raise Refusal("no_claim")

    def decide(self, pending: Pending, who: str, *, accept: bool) -> None:
        if self._pending.get(pending.owner) is not pending:
            raise Refusal("no_claim")
        claim, verb = pending.claim, "accepts" if accept else "denies"
        log.info("%s %s the claim to %s's seat from %s", who, verb, claim.name, claim.address)
        pending.accepted = accept
        if not accept:
            self._denials.spend((pending.owner, claim.address))
            self._end(pending)
        self.refresh()

    def refresh(self) -> None:
        """End the claims to seats that are gone or taken, and tell each list that has changed."""
        if not (self._pending or self._told):
            return
        for pending in list(self._pending.values()):
            table = pending.table
            if (
                pending.owner in self._online.people
                or self._tables.with_seat_of(pending.owner) is not table
            ):
                self._end(pending)
        audience = [user for user in self._online.people.values() if user.organizer]
        audience += [
            user for each in self._pending.values() for user in each.table.attendance.users.values()
        ]
        told = {user: tuple(each.claim for each in self._for(user)) for user in audience}
        for user in self._told | told:
            if told.get(user, ()) != self._told.get(user, ()):
                user.send(Claims(told.get(user, ())))
        self._told = {user: claims for user, claims in told.items() if claims}

    def _for(self, user: User) -> list[Pending]:
        return [
            pending
            for pending in self._pending.values()
            if not pending.accepted and (user.organizer or user.id in pending.table.seat_of)
        ]

    def _open(self, pending: Pending) -> None:
        claim, self._pending[pending.owner] = pending.claim, pending
        log.info("%s asks for %s's seat at table %d", claim.address, claim.name, claim.table)
        self._chores.start(self._lapse, pending)
        self.refresh()
        self.on_new(pending)

    async def _lapse(self, pending: Pending) -> None:
        await pending.lapse.wait()
        self._end(pending)
        self.refresh()

    def _end(self, pending: Pending) -> None:
        pending.lapse.set(-math.inf)
        if self._pending.get(pending.owner) is pending:
            del self._pending[pending.owner]
