"""Somebody says that they are a person whom the server knows, and is confirmed or turned down.

That person's PIN, one of their devices or the organizer makes the two one. The players at their
table can hand over the seat, and no more.
"""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.people import AnswerClaim, Claim, ClaimName, Claims, TryPin
from loba_protocol.text import checked_name
from loba_server.lobby.entrance import Entrance
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.person import Person
from loba_server.people.pins import Pins
from loba_server.people.profiles import Profiles
from loba_server.people.reception import Reception
from loba_server.people.user import Online, User, notify
from loba_server.routes import Route, Routes
from loba_server.tables import seating
from loba_server.tables.changes import Changes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.watchers import hand_over

log = logging.getLogger(__name__)


class PendingClaims:
    def __init__(
        self,
        people: People,
        online: Online,
        penalties: Penalties,
        pins: Pins,
        profiles: Profiles,
        reception: Reception,
        entrance: Entrance,
        tables: OpenTables,
        changes: Changes,
        merge: Callable[[Person, Person, Callable[[], bool]], Awaitable[bool]],
        log_act: Callable[[User, str, str, str], None],
    ) -> None:
        self._people, self._online, self._penalties, self._pins = people, online, penalties, pins
        self._profiles, self._reception, self._tables = profiles, reception, tables
        self._entrance = entrance
        self._changes, self._merge, self._log_act = changes, merge, log_act
        self._told: dict[User, list[Claim]] = {}
        self._claimants: set[int] = set()  # as of the last refresh
        self._refused_the_seat: set[int] = set()
        self.routes: Routes = {
            ClaimName: Route(self._claim, heavy=True, for_outsiders=True),
            TryPin: Route(self._try_pin, heavy=True, for_outsiders=True),
            AnswerClaim: Route(self._answer),
        }

    def refresh(self) -> None:
        """Tell each list that has changed."""
        lists: dict[User, list[Claim]] = defaultdict(list)
        for claimant in self._people.claimants.values():
            for user, claim in self._askable(claimant).items():
                lists[user].append(claim)
        for user in self._told | lists:
            if lists.get(user) != self._told.get(user):
                user.send(Claims(tuple(lists.get(user, ()))))
        self._told = lists
        before, self._claimants = self._claimants, set(self._people.claimants)
        self._refused_the_seat &= self._claimants
        for user in self._online.those_of(*before - self._claimants):
            self._profiles.tell_user(user)

    def greet(self, user: User) -> None:
        """A welcome starts a client on an empty list."""
        self._told.pop(user, None)

    def _claim(self, user: User, request: ClaimName) -> None:
        if request.name is None:
            self._people.change(user.person, claims=False)
        else:
            owner = self._people.find(name := checked_name(request.name))
            if owner is None or owner is user.person:
                raise Refusal("no_such_record", name=name)
            if owner.id != user.person.asked_for:
                self._penalties.check_speech(user)  # or it would be a way out of a namesake's mute
                if user.person.has_played or user.person.pin:  # on a phone that is only borrowed
                    raise Refusal("own_record", name=user.name, to=owner.name)
            self._reception.check_claim(owner, user.address)
            self._people.change(user.person, asked_for=owner.id, claims=True)
        self._profiles.tell_user(user)
        self._changes.note()

    async def _try_pin(self, user: User, request: TryPin) -> None:
        if (owner := self._owner(claimant := user.person)) is None:
            raise Refusal("no_claim")
        try:
            await self._pins.check(owner, request.pin)
        except Refusal as refusal:
            log.warning("No right PIN for %s from %s", owner.name, user.address)
            if refusal.reason == "pin_locked":
                self._profiles.tell(owner.id)
            raise
        await self._confirm(claimant, owner)

    async def _answer(self, user: User, request: AnswerClaim) -> None:
        claimant = self._people.find(request.name)
        claim = self._askable(claimant).get(user) if claimant else None
        if not (claimant and claim and request.asked_for in (None, claim.asked_for)):
            raise Refusal("no_claim")
        owner = self._people.by_id[claimant.asked_for]
        if claim.table:
            self._answer_for_the_seat(claimant, owner, accept=request.accept)
        elif request.accept:
            await self._confirm(claimant, owner)
        else:
            self._turn_down(claimant, owner)
        if user.organizer:
            self._log_act(user, "confirm" if request.accept else "deny", claim.name, owner.name)
        self._changes.note()

    async def _confirm(self, claimant: Person, owner: Person) -> None:
        waiting = self._online.those_of(claimant.id)
        if not await self._merge(claimant, owner, lambda: self._owner(claimant) is owner):
            raise Refusal("no_claim")
        log.info("%s is confirmed as %s", claimant.name, owner.name)
        notify(waiting, "confirmed", name=owner.name)

    def _turn_down(self, claimant: Person, owner: Person) -> None:
        self._people.change(claimant, claims=False)
        if not self._penalties.keeps_outside(claimant):
            notify(self._online.those_of(claimant.id), "claim_denied", name=owner.name)
            return
        for device in claimant.signed_in:  # there is nothing left to wait for
            self._people.sign_out(device)
        for user in self._online.those_of(claimant.id):
            self._entrance.send_off(user, Refusal("name_freed"))

    def _answer_for_the_seat(self, claimant: Person, owner: Person, *, accept: bool) -> None:
        user, table = self._online.people[claimant.id], self._tables.with_seat_of(owner.id)
        assert table
        if not accept:
            self._refused_the_seat.add(claimant.id)
            notify([user], "seat_refused", name=owner.name)
            return
        if user.table not in (None, table.number):
            self._tables.at(user).attendance.dismiss(user, "left")
        hand_over(table, table.seat_of[owner.id], user)

    def _owner(self, claimant: Person) -> Person | None:
        """Of the name that they claim, unless a ban has come between."""
        both = claimant.id, claimant.asked_for
        banned = any(self._penalties.has("ban", each) for each in both)
        standing = claimant.id in self._people.claimants and not banned
        return self._people.by_id[claimant.asked_for] if standing else None

    def _askable(self, claimant: Person) -> dict[User, Claim]:
        """Who may answer, and what each is shown."""
        if (owner := self._owner(claimant)) is None:
            return {}
        user = self._online.people.get(claimant.id)
        label = next((each.label for each in reversed(claimant.signed_in)), "")
        claim = Claim(claimant.name, owner.name, label, user.address if user else "")
        asked = {
            player: replace(claim, table=table.number)
            for table in (self._seat_to_be_had(user, owner) if user else ())
            for player in self._online.those_of(*table.seat_of)
        }
        deciders = (*self._online.organizers, *self._online.those_of(owner.id))
        return asked | dict.fromkeys(deciders, claim)

    def _seat_to_be_had(self, user: User, owner: Person) -> Iterator[Table]:
        if owner.id in self._online.people or user.outside or user.id in self._refused_the_seat:
            return
        table = self._tables.with_seat_of(owner.id)
        if table and table.status != "finished" and not table.setup.tournament:
            free = not self._tables.with_seat_of(user.id) and table.setup.chair_of(user.id) is None
            if free and not seating.is_barred(table.setup, user):
                yield table
