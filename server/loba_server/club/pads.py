"""The scorepads that are open. Everybody is told of each, since they change once in minutes."""

import logging
from collections.abc import Callable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.scorepad import Written, game_of
from loba_protocol.scorepads import PadClosed, PadInfo
from loba_server import limits
from loba_server.people.directory import People
from loba_server.people.user import Online, User, broadcast
from loba_server.storage.database import Database, to_json
from loba_server.tables.setup import Chair

log = logging.getLogger(__name__)


class Pad(Struct, frozen=True, kw_only=True):
    preset: str
    chairs: tuple[Chair, ...]
    written: Written
    keeper: int = 0
    version: int = 0
    tournament: bool = False
    corrects: int = 0

    @property
    def people(self) -> set[int]:
        return {chair.person for chair in self.chairs if chair.person}


class Pads:
    def __init__(
        self, db: Database, people: People, online: Online, new_number: Callable[[], int]
    ) -> None:
        self.by_number: dict[int, Pad] = {}
        self._db, self._people, self._online, self._new_number = db, people, online, new_number
        for number, stored in db.at_rest.execute("SELECT id, CAST(pad AS BLOB) FROM pads"):
            try:
                pad = msgspec.json.decode(stored, type=Pad)
                game_of(pad.written, self._info(number, pad).players)
                self.by_number[number] = pad
            except (ValueError, KeyError, Refusal, msgspec.DecodeError):
                log.warning("Scorepad %d cannot be read, and is left out", number)

    @property
    def people(self) -> set[int]:
        return {person for pad in self.by_number.values() for person in (pad.keeper, *pad.people)}

    def find(self, number: int) -> Pad:
        if number not in self.by_number:
            raise Refusal("no_such_pad")
        return self.by_number[number]

    def names(self, pad: Pad) -> tuple[str, ...]:
        return tuple(self._people.name_of(c.person) if c.person else c.bot for c in pad.chairs)

    def check_room(self, user: User) -> None:
        if sum(not pad.tournament for pad in self.by_number.values()) >= limits.PADS:
            raise Refusal("too_many_pads", most=limits.PADS)
        kept = sum(pad.keeper == user.id for pad in self.by_number.values())
        if kept >= limits.PADS_EACH and not user.organizer:
            raise Refusal("too_many_own_pads", most=limits.PADS_EACH)

    def open(self, pad: Pad) -> int:
        self.save(number := self._new_number(), pad)
        return number

    def save(self, number: int, pad: Pad) -> None:
        """Refuses a sheet that cannot have been."""
        game_of(pad.written, self.names(pad))
        self.by_number[number] = pad = replace(pad, version=pad.version + 1)
        self._db.write("INSERT OR REPLACE INTO pads VALUES (?, ?)", number, to_json(pad))
        broadcast(self._online.everyone, self._info(number, pad))

    def close(self, number: int, game: int = 0) -> None:
        if self.by_number.pop(number, None):
            self._db.write("DELETE FROM pads WHERE id = ?", number)
            broadcast(self._online.everyone, PadClosed(number, game))

    def greet(self, user: User) -> None:
        for number, pad in self.by_number.items():
            user.send(self._info(number, pad))

    def merge(self, old: int, into: int) -> None:
        for number, pad in self.by_number.items():
            if old in (pad.keeper, *pad.people):
                chairs = (replace(c, person=into) if c.person == old else c for c in pad.chairs)
                keeper = into if pad.keeper == old else pad.keeper
                self.save(number, replace(pad, chairs=tuple(chairs), keeper=keeper))

    def follow_rename(self, person: int) -> None:
        for number, pad in self.by_number.items():
            if person in (pad.keeper, *pad.people):
                broadcast(self._online.everyone, self._info(number, pad))

    def _info(self, number: int, pad: Pad) -> PadInfo:
        keeper = self._people.name_of(pad.keeper) if pad.keeper else ""
        sheet = pad.preset, self.names(pad), pad.written
        return PadInfo(number, pad.version, *sheet, keeper, pad.tournament, pad.corrects)
