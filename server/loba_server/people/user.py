"""Those who are connected, and have said who they are."""

from collections.abc import Iterable
from dataclasses import dataclass

from loba_common.refusal import Detail, Refusal
from loba_protocol.basics import Notice
from loba_protocol.framing import encode
from loba_server.people.outbox import Outbox
from loba_server.people.person import Device, Person


@dataclass(eq=False, slots=True)
class User:
    """A person on one connection. A screen is a nameless person, whose id is below zero."""

    outbox: Outbox
    person: Person
    device: Device
    address: str  # their own, also if they come through the web gateway
    local: bool  # on the server's own machine
    organizer: bool = False
    token: str = ""
    window: str | None = None
    outside: bool = False  # a locked door, until they are confirmed
    table: int | None = None
    sent_away: bool = False  # from a table, by something other than their own `leave`

    @property
    def id(self) -> int:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def screen(self) -> bool:
        return self.person.id < 0

    def send(self, message: object) -> None:
        self.outbox.send(encode(message))

    def check_still_here(self) -> None:
        """For a request that has waited, during which its sender may have been sent off."""
        if self.outbox.closed:
            raise Refusal("replaced")


class Online:
    def __init__(self) -> None:
        self.people: dict[int, User] = {}  # by id, like the screens
        self.screens: dict[int, User] = {}
        self.organizers: set[User] = set()

    @property
    def everyone(self) -> list[User]:
        return [*self.people.values(), *self.screens.values()]

    def __contains__(self, user: User) -> bool:
        return self._among(user).get(user.id) is user

    def add(self, user: User) -> None:
        self._among(user)[user.id] = user
        if user.organizer and not user.screen:
            self.organizers.add(user)

    def remove(self, user: User) -> None:
        del self._among(user)[user.id]
        self.organizers.discard(user)

    def those_of(self, *people: int) -> list[User]:
        return [self.people[person] for person in people if person in self.people]

    def own_address(self, person: int) -> str:
        """Empty if they are away, or keeping it out could keep out anybody else who is here."""
        user = self.people.get(person)
        if user is None or user.local:
            return ""
        others = (other for other in self.people.values() if other is not user)
        return "" if any(other.address == user.address for other in others) else user.address

    def _among(self, user: User) -> dict[int, User]:
        return self.screens if user.screen else self.people


def broadcast(users: Iterable[User], message: object, *, urgent: bool = False) -> None:
    frame = encode(message)
    for user in users:
        user.outbox.send(frame, urgent=urgent)


def notify(users: Iterable[User], kind: str, **data: Detail) -> None:
    broadcast(users, Notice(kind, data))
