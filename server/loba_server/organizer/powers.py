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
)
from loba_protocol.tables import WhyLeft
from loba_protocol.text import checked_chat, checked_name
from loba_server.lobby.entrance import Entrance
from loba_server.organizer.log import OrganizerLog
from loba_server.organizer.overview import Overviews
from loba_server.organizer.renaming import Renaming
from loba_server.people.directory import People, Person
from loba_server.people.penalties import Penalties
from loba_server.people.user import Online, User, notify
from loba_server.routes import Route, Routes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.watchers import Watchers


class Powers:
    def __init__(
        self,
        people: People,
        online: Online,
        penalties: Penalties,
        tables: OpenTables,
        watchers: Watchers,
        entrance: Entrance,
        renaming: Renaming,
        log: OrganizerLog,
        overviews: Overviews,
    ) -> None:
        self._people, self._online, self._penalties = people, online, penalties
        self._tables, self._watchers, self._entrance = tables, watchers, entrance
        self._renaming, self._log, self._overviews = renaming, log, overviews
        acts = (Announce, CloseTable, FreeName, Rename, LockDoor, Penalize, Pardon)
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
                self._penalties.add("lock") if request.locked else self._penalties.lift("lock")
                self._log.add(user, "lock" if request.locked else "unlock")
            case FreeName():
                self._free(name := checked_name(request.name))
                self._log.add(user, "free", name)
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
        self._overviews.refresh()

    def _close(self, number: int, *, settle: bool) -> None:
        table = self._tables.find(number)
        company = list(table.attendance.users.values())
        with self._tables.guarding(table, refusing=True):
            if settle and table.playing and table.game and table.game.sheet:
                table.stop()
            self._tables.clear_away(table, settling=False)
        notify(company, "table_closed", table=number)

    def _free(self, name: str) -> None:
        person, user = self._guest(name)
        table = self._tables.with_seat_of(person.id) if person else None
        if not (table or user):
            raise Refusal("name_is_free", name=name)
        if table and person:
            self._unseat(table, person, "left")
        if user:
            self._entrance.send_off(user, Refusal("name_freed"))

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
            self._watchers.send_away(self._tables.at(user), user)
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
            self._tables.unseat(table, table.seat_of[person.id], why)
