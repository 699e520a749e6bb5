"""Tell a person how their own things stand: name, PIN, devices, and any claim of theirs."""

from loba_protocol.people import DeviceRow, OwnClaim, Profile
from loba_server.people.directory import People
from loba_server.people.user import Online, User


class Profiles:
    def __init__(self, people: People, online: Online) -> None:
        self._people, self._online = people, online

    def tell(self, person: int) -> None:
        """Also those who claim to be them, as it says whether there is a PIN to try."""
        claimants = (c.id for c in self._people.claimants.values() if c.asked_for == person)
        for user in self._online.those_of(person, *claimants):
            self.tell_user(user)

    def tell_user(self, user: User) -> None:
        person, claim = user.person, None
        if person.claims:
            owner = self._people.by_id[person.asked_for]
            claim = OwnClaim(owner.name, owner.pin_state)
        if offer := bool(person.has_played) and not (person.pin or person.pin_offered or claim):
            self._people.change(person, pin_offered=True)
        devices = tuple(
            DeviceRow(each.id, each.label, each.used // 1000, each is user.device)
            for each in reversed(person.signed_in)
        )
        user.send(Profile(person.name, person.pin_state, devices, claim, user.outside, offer))

    def note_a_game(self, *people: int) -> None:
        """They now have something to keep, which is the moment to offer a PIN."""
        for person in (self._people.by_id[each] for each in people):
            if not person.has_played:
                self._people.change(person, has_played=True)
                self.tell(person.id)
