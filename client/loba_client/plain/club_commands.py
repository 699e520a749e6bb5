"""The words for the club's book and for scorepads."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from loba_client.model.client import Client
from loba_client.model.club.page import KINDS, PARTS, first_page, turn_to
from loba_client.model.club.words import leaders
from loba_client.model.scorepad.page import PadPage, open_pad
from loba_client.model.session.written import game_on
from loba_client.texts import Phrase
from loba_common.refusal import Refusal
from loba_protocol.book import MOST_ROWS, Club, GetClub

_WENT_OUT = {"out": False, "cortó": False, "corto": False, "выход": False}
_WENT_OUT |= {"bonus": True, "premio": True, "премия": True}


def club(client: Client, typed: str) -> None:
    request = first_page(client)
    for word in typed.lower().split():
        if word not in (*KINDS, *PARTS):
            raise Refusal("needs_one_of", choices=", ".join((*KINDS, *PARTS)))
        change: dict[str, Any] = {"kind": KINDS[word]} if word in KINDS else {"part": word}
        request = replace(request, **change)
    turn_to(client, request)


def standings(client: Client, tell: Callable[..., None]) -> None:
    """Tonight's, and then those of all time. A screen has tabs for that."""

    def show(night: Club) -> None:
        rows = leaders(night.period, night.leaders).rows_in_words
        tell(Phrase("standings.tonight"), *rows or [Phrase("history.none")])
        turn_to(client, GetClub("all"))

    client.session.outbox.ask(GetClub(most=MOST_ROWS), Club, show)


class PadCommands:
    def __init__(self, client: Client, number: Callable[[str], int]) -> None:
        self._client, self._number = client, number

    def show(self, typed: str) -> None:
        open_pad(self._client, self._which(must_be=self._number(typed) if typed else 0))

    def score(self, typed: str) -> None:
        page = PadPage(self._client, self._which())
        self._write(page, game_on(page.pad()).hand_no + 1, typed)

    def correct(self, typed: str) -> None:
        number, _, rest = typed.partition(" ")
        page = PadPage(self._client, self._which())
        if not 0 < self._number(number) <= (hands := game_on(page.pad()).hand_no):
            raise Refusal("no_such_hand", n=hands)
        self._write(page, self._number(number), rest)

    def _write(self, page: PadPage, number: int, typed: str) -> None:
        entry, words = page.entry(number), re.sub(r"\s*\+\s*", "+", typed.lower()).split()
        outs = [word for word in words if word in _WENT_OUT]
        if len(words) != len(entry.seats) or outs[1:]:
            raise Refusal("pad_usage", names=", ".join(page.pad().players[s] for s in entry.seats))
        entry.set("out", entry.seats[words.index(outs[0])] if outs else -1)
        entry.set("bonus", bool(outs) and _WENT_OUT[outs[0]])
        for seat, word in zip(entry.seats, words, strict=True):
            entry.set(str(seat), word.removesuffix(","))
        entry.write()

    def _which(self, must_be: int = 0) -> int:
        """The one last opened, or else the player's own, or else the only one."""
        pads, own = self._client.session.pads, sorted(self._client.own_pads, reverse=True)
        wanted = (
            [must_be] if must_be else [self._client.last_pad, *own, *list(pads) * (len(pads) == 1)]
        )
        if (found := next((number for number in wanted if number in pads), None)) is None:
            raise Refusal("no_such_pad" if must_be else "which_pad")
        return found
