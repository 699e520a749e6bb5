"""A scorepad: its sheet for everybody, and what its keeper can do."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Page, Question, Section
from loba_client.model.scorepad.hand_entry import HandEntry
from loba_client.model.session import written
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_common.rules import MAX_SEATS
from loba_common.scorepad import WrittenHand, finished, may_drop
from loba_protocol.requests import Request
from loba_protocol.scorepads import AddToPad, DropFromPad, EndPad, PadInfo, PassPad, WriteHand
from loba_protocol.text import checked_name


def open_pad(context: Context, number: int) -> None:
    if number in context.session.pads:
        context.close_all()
        context.last_pad = number
        context.open(PadPage(context, number).page)


def is_shown(context: Context, number: int) -> bool:
    return any(isinstance(d, Page) and d.name == f"pad:{number}" for d in context.dialogs)


def open_pad_once(context: Context, number: int) -> None:
    """Its news may have opened it already, and opening it again would lose the first tap."""
    if not is_shown(context, number):
        open_pad(context, number)


class PadPage:
    def __init__(self, context: Context, number: int) -> None:
        self._context, self._session = context, context.session
        self._last = self._session.pads[number]
        game = self._last.corrects
        title = Phrase("pad.of_game", game=game) if game else Phrase("pad.title", n=number)
        self.page = Page(f"pad:{number}", title, self._sections, self._actions, prompt=self._prompt)

    def pad(self) -> PadInfo:
        """The session has none for a moment, when the link comes back."""
        self._last = self._session.pads.get(self._last.pad, self._last)
        return self._last

    def entry(self, number: int) -> HandEntry:
        return HandEntry(self._context, self.pad, number)

    @property
    def _keeping(self) -> bool:
        return self.pad().keeper == self._session.name and self._last.pad in self._session.pads

    @property
    def _goes_on(self) -> bool:
        game = written.game_on(self.pad())
        return game.winner is None and len(game.seats_in) > 1

    def _sections(self) -> Iterator[Section]:
        pad = self.pad()
        sheet = written.sheet_of(written.game_on(pad), pad.players, correctable=self._keeping)
        yield Section("", list(written.how_it_stands(pad)), sheet=sheet)

    def _prompt(self) -> Words:
        pad = self.pad()
        if pad.pad not in self._session.pads:
            return Phrase("refusal.no_such_pad")
        if not self._keeping:
            return Phrase("pad.kept_by" if pad.keeper else "pad.unkept", name=pad.keeper)
        if pad.corrects:
            return Phrase("pad.put_right")
        return Phrase("pad.who_went_out") if self._goes_on else Phrase("pad.check")

    def _actions(self) -> Iterator[Action]:
        pad, session, game = self.pad(), self._session, written.game_on(self.pad())
        if not self._keeping:
            concerned = session.name in pad.players or not pad.keeper
            may = session.is_organizer or (concerned and not pad.corrects)
            take = self._item("take", PassPad(pad.pad), name=pad.keeper)
            yield action("take_pad", self._sure(take).run if pad.keeper else take.run, may)
            return
        coming = game.hand_no + 1
        if self._goes_on:
            for seat in () if pad.corrects else game.seats_in:
                yield Action(
                    f"out_{seat + 1}", partial(self._write, coming, seat), pad.players[seat]
                )
            yield action("out_0", partial(self._write, coming), not pad.corrects)
            yield Action(f"write:{coming}", partial(self._write, coming), open=False)
        for number, row in enumerate(game.sheet, 1):
            yield Action(f"correct:{number}", partial(self._correct, number), open=False)
            for seat in (at for at, points in enumerate(row.points) if points is not None):
                tap = partial(self._correct, number, seat)
                yield Action(f"correct:{number}:{seat}", tap, open=False)
        yield action("reenter", self._choose_who_reenters, game.offers)
        yield action("correct", self._choose_a_hand, game.sheet)
        if game.sheet and (pad.corrects or not self._goes_on):
            yield action("finish", self._ending().run, label="save" if pad.corrects else "finish")
        yield action("more", lambda: self._choose(self.page.title, *self._further()))

    def _further(self) -> Iterator[Action]:
        pad, session = self.pad(), self._session
        hands = pad.written.hands
        if pad.corrects and self._goes_on:
            yield Action("write", partial(self._write, len(hands) + 1), Phrase("pad.add_hand"))
        if self._goes_on and not (pad.tournament or pad.corrects) and len(pad.players) < MAX_SEATS:
            yield Action("add", self._ask_who_joins, Phrase("pad.add"))
        seats = may_drop(pad.written, len(pad.players))
        if seats and not pad.corrects and (session.is_organizer or not pad.tournament):
            title, about = Phrase("pad.drop"), Phrase("pad.drop_about") if pad.tournament else ""
            off = [
                Action(
                    str(s),
                    self._context.sender(DropFromPad(pad.pad, pad.version, s)),
                    pad.players[s],
                )
                for s in seats
            ]
            yield Action("drop", partial(self._choose, title, *off), title, about=about)
        here = dict.fromkeys((*pad.players, *session.listing.people))
        others = [name for name in here if name in session.listing.people and name != session.name]
        if others and not pad.corrects:
            items = (Action(n, self._context.sender(PassPad(pad.pad, n)), n) for n in others)
            yield Action(
                "pass", partial(self._choose, Phrase("pad.pass"), *items), Phrase("pad.pass")
            )
        for seat in hands[-1].came_in if hands else ():
            if hands[-1].has(seat):
                request = self._came_in(*(s for s in hands[-1].came_in if s != seat))
                yield self._item("no_reentry", request, name=pad.players[seat])
        if hands:
            yield self._sure(self._item("rub_out", self._last_hand(None), n=len(hands)))
        if hands and self._goes_on and not pad.corrects:
            yield self._ending()._replace(label=Phrase("pad.stop"), about="")
        if session.is_organizer or not pad.tournament:
            what = "drop_changes" if pad.corrects else "throw_away"
            yield self._sure(self._item(what, EndPad(pad.pad, pad.version, counts=False)))

    def _ending(self) -> Action:
        pad = self.pad()
        names = [pad.players[seat] for seat in finished(written.game_on(pad)).winners]
        what = "save" if pad.corrects else "agreed" if self._session.is_organizer else "end"
        return self._sure(self._item(what, EndPad(pad.pad, pad.version), names=names))

    def _write(self, number: int, went_out: int = -1) -> None:
        (entry := self.entry(number)).set("out", went_out)
        self._context.open(entry.menu)

    def _correct(self, number: int, seat: int | None = None) -> None:
        entry = self.entry(number)
        entry.point_at(entry.seats[0] if seat is None else seat)
        self._context.open(entry.menu)

    def _choose_a_hand(self) -> None:
        def item(n: int, points: tuple[int | None, ...]) -> Action:
            cells = ["-" if each is None else str(each) for each in points]
            return Action(str(n), partial(self._correct, n), Phrase("sheet.row", n=n, cells=cells))

        rows = list(enumerate(written.game_on(self.pad()).sheet, 1))
        self._choose(Phrase("pad.correct"), *(item(n, row.points) for n, row in rows[::-1]))

    def _choose_who_reenters(self) -> None:
        pad = self.pad()
        items = (
            self._item(
                "reenters", self._came_in(*pad.written.hands[-1].came_in, seat), name=name
            )._replace(about=written.offer(pad, seat))
            for seat, name in enumerate(pad.players)
            if seat in written.game_on(pad).offers
        )
        self._choose(Phrase("pad.who_reenters"), *items)

    def _ask_who_joins(self) -> None:
        def answer(typed: str) -> None:
            self._session.outbox.send(AddToPad(self._last.pad, checked_name(typed)))

        self._context.question = Question(Phrase("pad.name"), answer)

    def _came_in(self, *seats: int) -> WriteHand:
        return self._last_hand(replace(self.pad().written.hands[-1], came_in=seats))

    def _last_hand(self, hand: WrittenHand | None) -> WriteHand:
        pad = self.pad()
        return WriteHand(pad.pad, pad.version, len(pad.written.hands), hand)

    def _item(self, name: str, request: Request, /, **data: object) -> Action:
        about = Phrase(f"pad.{name}_about", **data, fallback="")
        return Action(
            name, self._context.sender(request), Phrase(f"pad.{name}", **data), about=about
        )

    def _sure(self, item: Action) -> Action:
        return confirmed(self._context, item, self.pad)._replace(about="")

    def _choose(self, title: Words, *items: Action) -> None:
        choose(self._context, title, items, basis=self.pad)
