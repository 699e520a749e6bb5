"""The organizer's powers over tables, names and people."""

from loba_common.refusal import Refusal
from loba_protocol.errors import error_for
from loba_protocol.organizer import (
    Announce,
    CloseTable,
    FreeName,
    LockDoor,
    OrganizerRequest,
    Oversee,
    Pardon,
    Penalize,
    Penalty,
    Rename,
)
from loba_protocol.tables import WhyLeft
from loba_protocol.text import checked_chat, checked_name, likeness
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.acts import Acts
from loba_server.night.door import Door
from loba_server.night.notices import tell
from loba_server.night.overview import Overviews
from loba_server.night.records import Records
from loba_server.night.watchers import Watchers
from loba_server.storage.players import Players
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.user import User


class Organizer:
    def __init__(
        self,
        tables: OpenTables,
        whereabouts: Whereabouts,
        players: Players,
        watchers: Watchers,
        records: Records,
        door: Door,
        acts: Acts,
        overviews: Overviews,
    ) -> None:
        self._tables = tables
        self._whereabouts = whereabouts
        self._online = whereabouts.online
        self._players = players
        self._watchers = watchers
        self._records = records
        self._door = door
        self._acts = acts
        self._overviews = overviews

    async def act(self, user: User, request: OrganizerRequest) -> None:
        if not user.organizer:
            raise Refusal("not_organizer")
        match request:
            case Oversee():
                self._overviews.oversee(user, request)
                return
            case Announce():
                text = checked_chat(request.text)
                everyone = (*self._online.values(), *self._whereabouts.screens.values())
                tell(everyone, "announcement", text=text)
                self._acts.add(user, "announce", detail=text)
            case CloseTable():
                self._close(request.table, settle=request.settle)
                self._acts.add(user, "close" if request.settle else "clear", str(request.table))
            case LockDoor():
                self._door.add("lock") if request.locked else self._door.lift("lock")
                self._acts.add(user, "lock" if request.locked else "unlock")
            case FreeName():
                self._acts.add(user, "free", self._free(checked_name(request.name)))
            case Rename():
                old, new = checked_name(request.name), checked_name(request.to)
                spellings = await self._records.rename(old, new, merge=request.merge)
                self._acts.add(user, "rename", old, new)
                self._rename_tokens(old, spellings, new)
            case Penalize():
                name = checked_name(request.name)
                address = self._penalize(name, request.penalty, by_address=request.address)
                self._acts.add(user, request.penalty, name, address)
            case Pardon():
                self._pardon(name := checked_name(request.name), request.penalty)
                self._acts.add(user, f"undo_{request.penalty}", name)
        self._overviews.refresh()

    def _close(self, number: int, *, settle: bool) -> None:
        table = self._tables.find(number)
        company = list(table.users.values())
        with self._tables.guarding(table, refusing=True):
            if settle and table.playing and table.game and table.game.sheet:
                table.stop()
            if not table.closed:
                self._tables.clear_away(table, settling=False)
        tell(company, "table_closed", table=number)

    def _free(self, name: str) -> str:
        user = self._guest(name)
        if not (self._unseat(name, removed=False) or user):
            raise Refusal("name_is_free", name=name)
        if user:
            self._hang_up(user, Refusal("name_freed"))
        return name

    def _penalize(self, name: str, penalty: Penalty, *, by_address: bool) -> str:
        """Gives the address, if one was banned."""
        user, address = self._guest(name), ""
        if penalty == "mute":
            self._door.add("mute", name)
            tell([user] if user else [], "muted")
        elif penalty == "remove":
            if not self._unseat(name, removed=True):
                table = self._whereabouts.table_of.get(user) if user else None
                if not (user and table):
                    raise Refusal("at_no_table", name=name)
                self._whereabouts.remove_watcher(table, user)
        else:
            if by_address and not (address := self._whereabouts.own_address(user)):
                raise Refusal("shared_address", name=name)
            self._door.add("ban", name, address)
            self._unseat(name, removed=True)
            self._remove_from_kept_games(name)
            if user:
                self._hang_up(user, Refusal("banned"))
        return address

    def _pardon(self, name: str, penalty: Penalty) -> None:
        tables = [t for t in self._tables.by_number.values() if t.record.bar_on(name)]
        if not (tables if penalty == "remove" else self._door.lift(penalty, name)):
            raise Refusal("not_penalized", name=name)
        if penalty == "mute":
            tell(filter(None, [self._online.get(name)]), "unmuted")
            return
        for table in tables:
            self._watchers.let_back(table, name)

    def _rename_tokens(self, old: str, spellings: set[str], new: str) -> None:
        """Or their next game would start the old record anew. A name in use cannot be given."""
        taken = new in self._online or new in self._tables.seats
        if taken and likeness(new) != likeness(old):
            return
        self._door.extend(old, new)
        user = self._online.get(old)
        if user and user.name.casefold() == old.casefold():
            spellings.add(user.name)
        self._players.rename({old, *spellings}, new)
        if user and user.name in spellings:
            tell([user], "renamed", name=new)
            self._hang_up(user)  # its client comes back by itself, and is welcomed anew

    def _guest(self, name: str) -> User | None:
        user = self._online.get(name)
        if user and user.organizer:
            raise Refusal("is_organizer")
        return user

    def _unseat(self, name: str, *, removed: bool) -> bool:
        """Whether they had a seat."""
        if seat := self._tables.seats.get(name):
            table, player = seat
            with self._tables.guarding(table, refusing=True):
                why: WhyLeft = "removed" if removed else "left"
                self._whereabouts.unseat(table, table.seat_of[player], why)
        return seat is not None

    def _remove_from_kept_games(self, name: str) -> None:
        for table in [each for each in self._tables.by_number.values() if each.record.kept]:
            for seat in table.seat_of.values():
                if likeness(table.record.names[seat]) == likeness(name):
                    with self._tables.guarding(table):
                        self._whereabouts.unseat(table, seat, "removed")

    def _hang_up(self, user: User, why: Refusal | None = None) -> None:
        if why:
            user.send(error_for(why))
        user.channel.hang_up()
        self._whereabouts.depart(user)
