"""The New tournament form: the New table form, with the rounds added."""

from functools import partial
from typing import get_args

import msgspec

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu
from loba_client.model.lobby.new_table import NewTable
from loba_client.model.numbers import number_or_word
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_protocol.tournaments import RANGES, OpenTournament, check_number

# What the arrows step through. Any other number in range can be typed.
_STOPS: dict[str, tuple[int | str, ...]] = {
    "rounds": (1, 2, 3, 4, 5, 6, 8, 10),
    "hands": (1, 2, 3, 4, 5, 6, 8, 10, 12),
    "minutes": (0, 10, 15, 20, 25, 30, 40, 45, 60, 90),
    "final": ("off", "on"),
    "bots": ("none", *get_args(Level)),
    "real_cards": ("none", "some", "all"),
}
_NOT_HERE = ("max_hands", "seats", "memory_aids")


class NewTournament:
    def __init__(self, context: Context) -> None:
        self._settings = context.settings
        self._table = NewTable(context, without=_NOT_HERE)
        self._table.form.set("hints", "off")
        usual = OpenTournament()
        self._values = {field: stops[0] for field, stops in _STOPS.items()}
        self._values |= {"rounds": usual.rounds, "hands": usual.hands}
        send = context.session.outbox.send
        self.open = action("open", lambda: send(self._request()), label="open_sign_up")
        title = Phrase("tournament.new")
        self.menu = Menu(
            "new_tournament", title, self._items, form=True, submit=self.open, draft=self
        )

    def answers(self) -> dict[str, int | str]:
        return self._table.form.answers() | self._values

    def set(self, field: str, value: int | str) -> None:
        if field in _NOT_HERE:
            raise Refusal("unknown_option", option=field)
        if field not in _STOPS:
            self._table.form.set(field, value)
            return
        if field in RANGES:
            check_number(field, value)
        elif value not in _STOPS[field]:
            raise Refusal("option_choice", option=field, choices=", ".join(map(str, _STOPS[field])))
        self._values[field] = value

    def _items(self) -> list[Action]:
        preset, *rest = self._table.menu.items()
        return [preset, *map(self._item, _STOPS), *rest]

    def _item(self, field: str) -> Action:
        value, step = self._values[field], partial(self._step, field)
        off = value in (0, "off", "none")
        shown: Words = str(value)
        if off or value == "on":
            shown = Phrase(f"value.{value or 'none'}")
        elif field == "bots":
            shown = Phrase(f"level.{value}")
        about = Phrase(f"tournament.{field}_off" if off else f"tournament.{field}_on", n=value)
        if field == "real_cards":
            shown, about = Phrase(f"real.{value}"), Phrase(f"real.{value}_about")
        item = Action(field, partial(step, 1), Phrase(f"option.{field}"), True, about, shown, step)
        if field in RANGES:
            return item._replace(set_typed=partial(self._set_typed, field))
        return item

    def _set_typed(self, field: str, typed: str) -> None:
        self.set(field, number_or_word(typed, self._settings.language))

    def _step(self, field: str, step: int) -> None:
        now, stops = self._values[field], list(_STOPS[field])
        if now not in stops:
            stops = sorted([*stops, now], key=int)
        self._values[field] = stops[(stops.index(now) + step) % len(stops)]

    def _request(self) -> OpenTournament:
        table, bots = self._table.request(), self._values["bots"]
        words = {"final": self._values["final"] == "on", "bots": None if bots == "none" else bots}
        fields = {name: getattr(table, name) for name in ("preset", "rules", "turn_seconds")}
        fields["hints"] = bool(table.hints)
        return msgspec.convert(fields | self._values | words, OpenTournament)
