"""The organizer's powers over tables, names and people."""

from loba_common.refusal import Refusal
from loba_protocol.organizer import (
    Announce,
    CloseTable,
    FreeName,
    LockDoor,
    OrganizerRequest,
    Pardon,
    Penalize,
    Penalty,
    Rename,
    ResetPin,
)
from loba_protocol.tables import WhyLeft
from loba_protocol.text import checked_chat, checked_name
from loba_server.lobby.entrance import Entrance
from loba_server.organizer.log import OrganizerLog
from loba_server.organizer.overview import Overviews
from loba_server.organizer.renaming import Renaming
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.person import Person
from loba_server.people.profiles import Profiles
from loba_server.people.user import Online, User, notify
from loba_server.routes import Route, Routes
from loba_server.tables.changes import Changes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.watchers import Watchers


class Powers:
    def __init__(
        self,
        people: People,
        online: Online,
        penalties: Penalties,
        profiles: Profiles,
        tables: OpenTables,
        watchers: Watchers,
        entrance: Entrance,
        renaming: Renaming,
        log: OrganizerLog,
        overviews: Overviews,
        changes: Changes,
    ) -> None:
        self._people, self._online, self._penalties = people, online, penalties
        self._tables, self._watchers, self._entrance = tables, watchers, entrance
        self._renaming, self._log, self._overviews = renaming, log, overviews
        self._profiles, self._changes = profiles, changes
        acts = (Announce, CloseTable, FreeName, ResetPin, Rename, LockDoor, Penalize, Pardon)
        self.routes: Routes = dict.fromkeys(acts, Route(self._act, heavy=True, for_organizer=True))

    async def _act(self, user: User, request: OrganizerRequest) -> None:
        match request:
            case Announce():
                text = checked_chat(request.text)
                notify(self._online.everyone, "announcement", text=text)
                self._log.add(user, "announce", detail=text)
            case CloseTable():
                self._close(request.table, settle=request.settle)
                self._log.add(user, "close" if request.settle else "clear", str(request.table))
            case LockDoor():
                self._lock(locked=request.locked)
                self._log.add(user, "lock" if request.locked else "unlock")
            case FreeName():
                self._free(name := checked_name(request.name))
                self._log.add(user, "free", name)
            case ResetPin():
                if (person := self._people.find(name := checked_name(request.name))) is None:
                    raise Refusal("no_such_record", name=name)
                self._reset_pin(person)
                self._log.add(user, "reset_pin", person.name)
            case Rename():
                old, new = checked_name(request.name), checked_name(request.to)
                await self._renaming.rename(old, new, merge=request.merge)
                self._log.add(user, "rename", old, new)
            case Penalize():
                name = checked_name(request.name)
                address = self._penalize(name, request.penalty, by_address=request.address)
                self._log.add(user, request.penalty, name, address)
            case Pardon():
                self._pardon(name := checked_name(request.name), request.penalty)
                self._log.add(user, f"undo_{request.penalty}", name)
        self._changes.note()  # for the list of claims
        self._overviews.refresh()

    def _close(self, number: int, *, settle: bool) -> None:
        table = self._tables.find(number)
        company = list(table.attendance.users.values())
        with self._tables.guarding(table, refusing=True):
            if settle and table.playing and table.game and table.game.sheet:
                table.stop()
            self._tables.clear_away(table, settling=False)
        notify(company, "table_closed", table=number)

    def _lock(self, *, locked: bool) -> None:
        if not locked:
            self._penalties.lift("lock")
            self._entrance.let_outsiders_in()
        elif not self._penalties.lock:
            self._penalties.add("lock")

    def _free(self, name: str) -> None:
        """Whoever holds it must show anew that it is theirs."""
        person, user = self._guest(name)
        if person is None or not person.signed_in:
            raise Refusal("name_is_free", name=name)
        if table := self._tables.with_seat_of(person.id):
            self._unseat(table, person, "left")
        for device in person.signed_in:
            self._people.sign_out(device)
        if user:
            self._entrance.send_off(user, Refusal("name_freed"))
        self._people.change(person, claims=False)
        self._reset_pin(person)

    def _reset_pin(self, person: Person) -> None:
        self._people.change(person, pin="", wrong_pins=0, pin_offered=False)
        notify(self._online.those_of(person.id), "pin_reset")
        self._profiles.tell(person.id)

    def _penalize(self, name: str, penalty: Penalty, *, by_address: bool) -> str:
        """Gives the address, if one was banned."""
        (person, user), address = self._guest(name), ""
        if penalty == "mute":
            self._penalties.add("mute", (person or self._people.add(name)).id)
            notify([user] if user else [], "muted")
        elif penalty == "ban":
            if by_address and not (address := self._online.own_address(user.id) if user else ""):
                raise Refusal("shared_address", name=name)
            person = person or self._people.add(name)
            self._penalties.add("ban", person.id, address)
            for seated in [t for t in self._tables.by_number.values() if person.id in t.seat_of]:
                self._unseat(seated, person, "removed")
            if user:
                self._entrance.send_off(user, Refusal("banned"))
        elif person and (table := self._tables.with_seat_of(person.id)):
            self._unseat(table, person, "removed")
        elif user and user.table:
            self._watchers.send_away(self._tables.at(user), user, by_organizer=True)
        else:
            raise Refusal("at_no_table", name=name)
        return address

    def _pardon(self, name: str, penalty: Penalty) -> None:
        for person in (each.id for each in self._people.namesakes(name)):
            tables = [
                table for table in self._tables.by_number.values() if table.setup.bars(person)
            ]
            if tables if penalty == "remove" else self._penalties.lift(penalty, person):
                break
        else:
            raise Refusal("not_penalized", name=name)
        if penalty == "mute":
            notify(self._online.those_of(person), "unmuted")
            return
        for table in tables:
            self._watchers.let_back(table, person)

    def _guest(self, name: str) -> tuple[Person | None, User | None]:
        person = self._people.find(name)
        user = self._online.people.get(person.id) if person else None
        if user and user.organizer:
            raise Refusal("is_organizer")
        return person, user

    def _unseat(self, table: Table, person: Person, why: WhyLeft) -> None:
        with self._tables.guarding(table, refusing=True):
            self._tables.unseat(table, table.seat_of[person.id], why, by_organizer=True)
