"""One hand's points, typed or added up on a keypad."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.numbers import number_or_word
from loba_client.model.session.choosing import confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.written import game_on
from loba_client.texts import Phrase, Words
from loba_common.refusal import Refusal
from loba_common.scorepad import MOST_POINTS, WrittenHand, game_of
from loba_common.state import Game, replaced
from loba_protocol.scorepads import PadInfo, WriteHand

_MOST_TYPED = 40  # characters: ten cards of a hand, added up


class HandEntry:
    """It stays open until the pad has changed, so a refusal or a lost link loses nothing."""

    def __init__(self, context: Context, pad: Callable[[], PadInfo], number: int) -> None:
        self._context, self._pad, self._number = context, pad(), number
        hands = self._pad.written.hands
        self._old = hands[number - 1] if hands[number - 1 :] else WrittenHand(())
        before = self._game_after(hands[: number - 1])
        self.seats = sorted((*before.seats_in, *filter(self._old.has, before.offers)))
        self._typed = {s: str(n) for s, n in enumerate(self._old.points) if n is not None}
        self._went_out, self._bonus = self._old.went_out, self._old.bonus
        self._typing_in: int | None = None  # in any other field, a digit replaces what is there
        name = f"{'correct' if self._old.points else 'write'}:{number}"
        title = Phrase("pad.correcting" if self._old.points else "pad.hand", n=number)
        self.menu = Menu(name, title, self._items, form=True, basis=pad, draft=self)
        self.menu.keypad = self._press

    def answers(self) -> dict[str, int | str]:
        out = -1 if self._went_out is None else self._went_out
        typed = {str(seat): text for seat, text in self._typed.items()}
        return {"out": out, "bonus": int(self._bonus), **typed, "at": self.menu.proposed}

    def set(self, field: str, value: int | str) -> None:
        if field == "out":
            self._went_out = next((seat for seat in self.seats if seat == value), None)
            self.menu.proposed = next(iter(self._empty()), 0)
        elif field == "bonus":
            self._bonus = bool(value) and self._pad.written.rules.bonus != "none"
        elif field == "at" and value in range(len(self.seats)):
            self.menu.proposed = int(value)
            self._typing_in = self.seats[int(value)]
        elif field in map(str, self.seats):
            self._typed[int(field)] = str(value)[: _MOST_TYPED + 1]

    def point_at(self, seat: int) -> None:
        self.menu.proposed, self._typing_in = self.seats.index(seat), None

    def write(self) -> None:
        pad, seats = self._pad, range(max(self.seats) + 1)
        points = tuple(self._points(s) if s in self.seats else None for s in seats)
        bonus = self._bonus and self._went_out is not None
        hand = WrittenHand(points, self._went_out, bonus, self._old.came_in)
        send: Callable[[], object] = self._context.sender(
            WriteHand(pad.pad, pad.version, self._number, hand)
        )
        after = self._game_after(replaced(pad.written.hands, self._number - 1, hand))
        counts = zip(pad.players, game_on(pad).reentries, after.reentries, strict=True)
        if names := [name for name, before, now in counts if now > before]:
            about = Phrase("pad.now_over", names=names)
            send = confirmed(
                self._context, Action("", send, Phrase("pad.count_reentry"), about=about)
            ).run
        send()

    def _items(self) -> list[Action]:
        names, rules, out = self._pad.players, self._pad.written.rules, self._went_out
        items = [
            Action(
                f"seat:{seat}",
                partial(self.point_at, seat),
                names[seat],
                value=self._shown(seat),
                set_typed=partial(self._set_typed, seat),
            )
            for seat in self.seats
        ]
        who = Phrase("action.out_0") if out is None else names[out]
        items.append(_setting("went_out", Phrase("pad.went_out"), who, self._step_out))
        if out is not None and rules.bonus != "none":
            label, value = (
                Phrase("pad.last_card" if rules.bonus == "last_card" else "pad.whole_hand"),
                "on" if self._bonus else "off",
            )
            items.append(_setting("bonus", label, Phrase(f"value.{value}"), self._toggle_bonus))
        more = set(self._empty()) - {self.menu.proposed}
        return [*items, Action("write", self._next, Phrase("pad.next" if more else "pad.write"))]

    def _shown(self, seat: int) -> Words:
        if seat == self._went_out:
            return f"• {-self._pad.written.rules.bonus_points * self._bonus}"
        typed = self._typed.get(seat, "")
        with suppress(Refusal):
            if "+" in typed:
                return f"{'…' * (len(typed) > 10)}{typed[-10:]} = {self._points(seat)}"
        return typed

    def _press(self, key: str) -> None:
        if key == "next":
            self._next()
        elif self.menu.proposed < len(self.seats):
            seat = self.seats[self.menu.proposed]
            if seat == self._went_out:
                raise Refusal("pad_went_out", name=self._pad.players[seat])
            typed = "" if seat != self._typing_in and key.isdecimal() else self._typed.get(seat, "")
            typed = typed[:-1] if key == "erase" else typed + key
            if re.fullmatch(r"-?(\d{1,4}\+)*\d{0,4}", typed) and len(typed) <= _MOST_TYPED:
                self._typed[seat], self._typing_in = typed, seat

    def _next(self) -> None:
        if self.menu.proposed < len(self.seats):
            self._points(self.seats[self.menu.proposed])
        if empty := self._empty():
            self.menu.proposed = empty[0]
        elif not self._context.session.outbox.busy:  # with the first of two taps
            self.write()

    def _empty(self) -> list[int]:
        seats = enumerate(self.seats)
        return [at for at, seat in seats if seat != self._went_out and not self._typed.get(seat)]

    def _set_typed(self, seat: int, typed: str) -> None:
        self.set(str(seat), typed)
        self._points(seat)
        self.point_at(seat)

    def _step_out(self, by: int) -> None:
        choices = [None, *self.seats]
        self._went_out = choices[(choices.index(self._went_out) + by) % len(choices)]

    def _toggle_bonus(self, _: int) -> None:
        self._bonus = not self._bonus

    def _points(self, seat: int) -> int:
        if seat == self._went_out:
            return 0
        typed, language = self._typed.get(seat, "").strip(), self._context.settings.language
        below_zero, terms = typed.startswith(("-", "−")), typed.lstrip("-−").strip("+").split("+")
        numbers = [n for term in terms if isinstance(n := number_or_word(term, language), int)]
        if len(numbers) < len(terms) or sum(numbers) > MOST_POINTS or len(typed) > _MOST_TYPED:
            raise Refusal("pad_points", name=self._pad.players[seat], most=MOST_POINTS)
        return sum(numbers[1:], -numbers[0] if below_zero else numbers[0])

    def _game_after(self, hands: tuple[WrittenHand, ...]) -> Game:
        written = replace(self._pad.written, hands=hands)
        seats = max([written.seats, *(seat + 1 for hand in hands for seat in hand.came_in)])
        return game_of(written, self._pad.players[:seats])


def _setting(name: str, label: Words, value: Words, step: Callable[[int], None]) -> Action:
    return Action(name, partial(step, 1), label, value=value, adjust=step)
