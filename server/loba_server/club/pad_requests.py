"""Who may write what on a scorepad, and how one becomes a result."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS
from loba_common.scorepad import Written, dropped, finished, game_of, may_drop, written_of
from loba_common.state import replaced
from loba_common.table_moves import add_seat
from loba_protocol.lobby import Create
from loba_protocol.lookalikes import name_keys
from loba_protocol.scorepads import (
    AddToPad,
    CorrectResult,
    DropFromPad,
    EndPad,
    OpenPad,
    PassPad,
    WriteHand,
)
from loba_protocol.text import checked_name
from loba_server.club.book import Book
from loba_server.club.pads import Pad, Pads
from loba_server.club.results import FinishedGame, Results
from loba_server.config import Presets
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.user import Online, User
from loba_server.routes import Route, Routes
from loba_server.tables import seating
from loba_server.tables.setup import Chair


class PadRequests:
    def __init__(
        self,
        pads: Pads,
        book: Book,
        results: Results,
        people: People,
        online: Online,
        penalties: Penalties,
        presets: Presets,
        new_game: Callable[[], int],
        on_result: Callable[[int, FinishedGame | None], None],
    ) -> None:
        """`on_result` hears how each pad ends, by its number."""
        self.routes: Routes = {
            OpenPad: Route(self._open, heavy=True),
            WriteHand: Route(self._write, heavy=True),
            AddToPad: Route(self._add, heavy=True),
            DropFromPad: Route(self._drop, heavy=True),
            PassPad: Route(self._pass, heavy=True),
            EndPad: Route(self._end, heavy=True),
            CorrectResult: Route(self._correct, heavy=True, for_organizer=True),
        }
        self._pads, self._book, self._results, self._presets = pads, book, results, presets
        self._people, self._online, self._penalties = people, online, penalties
        self._new_game, self._on_result = new_game, on_result

    def _open(self, user: User, request: OpenPad) -> None:
        if len(request.players) < MIN_SEATS:
            raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
        self._pads.check_room(user)
        table = seating.opened(Create(None, request.preset, request.rules), self._presets, user.id)
        chairs = self._chairs(user, request.players)
        written = Written(table.rules, len(chairs))
        self._pads.open(Pad(preset=table.preset, chairs=chairs, written=written, keeper=user.id))

    def _write(self, user: User, request: WriteHand) -> None:
        pad, at = self._kept_by(user, request.pad, request.version), request.number - 1
        hands = pad.written.hands
        if at not in range(len(hands) + 1) or (request.hand is None and at != len(hands) - 1):
            raise Refusal("bad_field", field="number")
        hands = replaced(hands, at, request.hand) if request.hand else hands[:-1]
        self._pads.save(request.pad, replace(pad, written=replace(pad.written, hands=hands)))

    def _add(self, user: User, request: AddToPad) -> None:
        pad = self._kept_by(user, request.pad)
        names, written = self._pads.names(pad), pad.written
        if pad.tournament or pad.corrects or len(names) == MAX_SEATS:
            raise Refusal("no_late_seat", most=MAX_SEATS)
        if written.hands:
            add_seat(game_of(written, names))
            last = replace(written.hands[-1], came_in=(*written.hands[-1].came_in, len(names)))
            written = replace(written, hands=(*written.hands[:-1], last))
        else:
            written = replace(written, seats=len(names) + 1)
        chairs = (*pad.chairs, self._chairs(user, (*names, request.name))[-1])
        self._pads.save(request.pad, replace(pad, chairs=chairs, written=written))

    def _drop(self, user: User, request: DropFromPad) -> None:
        pad = self._kept_by(user, request.pad, request.version)
        if pad.tournament and not user.organizer:
            raise Refusal("not_organizer")
        if pad.corrects or request.seat not in may_drop(pad.written, len(pad.chairs)):
            raise Refusal("bad_seat")
        self._pads.save(request.pad, _without(pad, request.seat))

    def _pass(self, user: User, request: PassPad) -> None:
        pad, keeper = self._pads.find(request.pad), user.person
        if request.to is not None:
            self._kept_by(user, request.pad)
            named = self._people.find(request.to)
            if named is None or named.id not in self._online.people:
                raise Refusal("not_connected", name=request.to)
            keeper = named
        elif pad.keeper and user.id not in pad.people and not user.organizer:
            raise Refusal("not_your_game")
        if pad.corrects and not self._online.people[keeper.id].organizer:
            raise Refusal("not_organizer")
        self._pads.save(request.pad, replace(pad, keeper=keeper.id))

    async def _end(self, user: User, request: EndPad) -> None:
        pad, result = self._kept_by(user, request.pad, request.version), None
        if (pad.corrects or (pad.tournament and not request.counts)) and not user.organizer:
            raise Refusal("not_organizer")
        if pad.written.hands and not (request.counts or pad.corrects):
            names = self._pads.names(pad)
            totals = zip(names, game_of(pad.written, names).scores, strict=True)
            self._book.tell_thrown_away(user, request.pad, pad.people, totals)
        if request.counts:
            while pad.written.hands and not pad.corrects and may_drop(pad.written, len(pad.chairs)):
                pad = _without(pad, len(pad.chairs) - 1)  # who came too late for any hand
            game = finished(game_of(pad.written, self._pads.names(pad)))
            if pad.corrects:
                await self._book.correct(
                    user, pad.corrects, lambda old: self._results.corrected(old, game)
                )
            else:
                agreed = pad.people if user.organizer else {user.id}
                result = self._results.written(
                    self._new_game(), pad.preset, pad.chairs, game, agreed
                )
                self._book.add(result)
        self._pads.close(request.pad, result.game if result else pad.corrects)
        self._on_result(request.pad, result)

    async def _correct(self, user: User, request: CorrectResult) -> None:
        old = await self._book.read(request.game)
        for number, pad in self._pads.by_number.items():
            if pad.corrects == old.game:
                return self._pads.save(number, replace(pad, keeper=user.id))
        self._pads.check_room(user)
        outcome, reentries = old.outcome, [each.reentries for each in old.seats]
        pad = Pad(
            preset=outcome.preset,
            chairs=tuple(Chair(bot=p.name) if p.bot else Chair(p.person) for p in old.seats),
            written=written_of(outcome.rules, outcome.sheet, reentries),
            keeper=user.id,
            corrects=old.game,
        )
        self._pads.open(pad)
        return None

    def _kept_by(self, user: User, number: int, version: int | None = None) -> Pad:
        pad = self._pads.find(number)
        if pad.keeper != user.id:
            raise Refusal("not_keeper")
        if version not in (None, pad.version):
            raise Refusal("pad_changed")
        return pad

    def _chairs(self, user: User, typed: Sequence[str]) -> tuple[Chair, ...]:
        """A name that nobody has becomes a person, who can claim it from any device."""
        names = list(map(checked_name, typed))
        for at, name in enumerate(names):
            if any(name_keys(name) & name_keys(other) for other in names[:at]):
                raise Refusal("pad_same_name", name=name)
        if not all(map(self._people.find, names)):
            self._penalties.check_speech(user)  # everybody reads a name
        return tuple(Chair((self._people.find(n) or self._people.add(n)).id) for n in names)


def _without(pad: Pad, seat: int) -> Pad:
    chairs = pad.chairs[:seat] + pad.chairs[seat + 1 :]
    return replace(pad, chairs=chairs, written=dropped(pad.written, seat))
