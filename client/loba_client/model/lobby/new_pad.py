"""The New scorepad form: first who plays, and then the rules of the New table form."""

from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu, Question
from loba_client.model.lobby.new_table import NewTable
from loba_client.model.lobby.table_form import GROUPS
from loba_client.model.scorepad.page import open_pad_once
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS
from loba_protocol.cast import names_a_bot
from loba_protocol.scorepads import OpenPad
from loba_protocol.text import checked_name

_NAMES_OFFERED = 30


class NewPad:
    def __init__(self, context: Context) -> None:
        session = context.session
        self._context, self._table = context, NewTable(context, without=GROUPS["table"])
        regulars = (row.name for row in (*session.standings.tonight, *session.standings.all_time))
        known = dict.fromkeys((session.name, *session.listing.people, *regulars))
        self._known = [name for name in known if not names_a_bot(name)][:_NAMES_OFFERED]
        self.players: list[str] = []
        self.open = action("open", self._open, label="open_pad")
        title, about = Phrase("pad.who_plays"), Phrase("pad.in_order")
        self.menu = Menu("scorepad", title, self._items, about, form=True, draft=self)

    def answers(self) -> dict[str, int | str]:
        seated = int(self.menu.submit is not None)
        return {**self._table.form.answers(), "players": "\n".join(self.players), "seated": seated}

    def set(self, field: str, value: int | str) -> None:
        if field == "players":
            self._seat(str(value).splitlines())
        elif field in GROUPS["table"]:
            raise Refusal("unknown_option", option=field)
        elif field == "seated" and value:
            self._go_on()
        elif field != "seated":
            self._table.form.set(field, value)

    def add(self, typed: str) -> None:
        """One name, or several with commas."""
        names = [typed] if typed.strip() in self._known else filter(str.strip, typed.split(","))
        self._seat([*self.players, *names])

    def _seat(self, typed: list[str]) -> None:
        known = {name.casefold(): name for name in self._known}
        names = [known.get(name.casefold(), name) for name in map(checked_name, typed)]
        for at, name in enumerate(names):
            if name.casefold() in map(str.casefold, names[:at]):
                raise Refusal("pad_same_name", name=name)
        if len(names) > MAX_SEATS:
            raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)
        self.players = names
        self._known[:0] = (name for name in names if name not in self._known)

    def _items(self) -> list[Action]:
        if self.menu.submit:
            return list(self._table.menu.items())
        ask = partial(setattr, self._context, "question", Question(Phrase("pad.names"), self.add))
        go_on = Phrase("pad.go_on" if self.players[1:] else "pad.choose_more", names=self.players)
        first = [Action("go_on", self._go_on, go_on), Action("type", ask, Phrase("pad.type"))]
        return [*first, *map(self._person, self._known)]

    def _person(self, name: str) -> Action:
        seated = name in self.players
        after = [n for n in self.players if n != name] if seated else [*self.players, name]
        label = Phrase("club.placed", n=self.players.index(name) + 1, name=name) if seated else name
        toggle = partial(self._seat, after)
        return Action(f"person:{name}", toggle, label, mark="chosen" if seated else "")

    def _go_on(self) -> None:
        self._check()
        menu = self.menu
        menu.title, menu.submit = Phrase("pad.rules"), self.open
        menu.about = Phrase("tournament.names", names=self.players)

    def _check(self) -> None:
        if len(self.players) < MIN_SEATS:
            raise Refusal("seat_count", low=MIN_SEATS, high=MAX_SEATS)

    def _open(self) -> None:
        def opened() -> None:
            own = (n for n, pad in session.pads.items() if pad.keeper == session.name)
            open_pad_once(self._context, max(own, default=0))

        self._check()
        session, table = self._context.session, self._table.request()
        session.outbox.send(OpenPad(tuple(self.players), table.preset, table.rules), opened)
