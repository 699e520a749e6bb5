"""Check a finished game against what the server promised, and what it showed along the way."""

import os
from collections.abc import Callable
from hashlib import blake2b
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from loba_client.model.session.narration import Entry
from loba_client.model.session.outbox import RequestQueue
from loba_client.model.session.past_game import fetch_game, replayed
from loba_client.texts import Phrase
from loba_common.refusal import Refusal
from loba_common.shuffle import commitment_to
from loba_common.state import Game
from loba_common.view import View, view_of
from loba_protocol.cast import names_a_bot
from loba_protocol.club import PastGame
from loba_protocol.tables import AddEntropy, TableInfo

Verdict: TypeAlias = Literal["verified", "consistent", "unchecked", "failed"]


class _Glimpse(NamedTuple):
    """Enough of a view to check it later. A gateway cannot keep every view of every page."""

    seq: int
    seat: int | None
    digest: bytes


class Audit:
    """Lasts from a commitment to the end of its game."""

    def __init__(self, commitment: str) -> None:
        self.commitment = commitment
        self.entropy = os.urandom(16).hex()
        self._offered_on: object = None  # the link that the entropy was last sent on
        self._acknowledged = False
        self.verdict: Verdict | None = None
        self.told: Phrase | None = None  # one's own server needs no assurance
        self.at_start: TableInfo | None = None
        self._shown: list[_Glimpse] = []

    def contribute(self, outbox: RequestQueue, table: TableInfo) -> None:
        """Send our randomness for the deal, once on each link."""
        seated = table.you is not None and table.status == "waiting"
        if seated and table.commitment and self._offered_on is not outbox.wire:
            self._offered_on = outbox.wire
            request = AddEntropy(table.commitment, self.entropy)
            outbox.send(request, self._acknowledge, on_error=lambda _: None)

    def check(
        self, outbox: RequestQueue, table: TableInfo, tell: Callable[[Entry], None], *, solo: bool
    ) -> None:
        def conclude(verdict: Verdict) -> None:
            self.verdict = verdict
            sound = verdict not in ("unchecked", "failed")
            if not (sound and solo):
                self.told = Phrase(f"deals.{verdict}")
                tell(Entry(self.told, "news" if sound else "alarm"))

        fetch_game(
            outbox,
            table.game or 0,
            lambda past: conclude(self.judge(past)),
            lambda _: conclude("unchecked"),
        )

    def _acknowledge(self) -> None:
        self._acknowledged = True

    def give_way(self) -> None:
        """Until the deal, the window that has replaced this one sends its own randomness."""
        self._acknowledged &= self.at_start is not None

    def saw(self, table: TableInfo, view: View) -> None:
        self.at_start = self.at_start or table
        self._shown.append(_glimpse(view))

    def judge(self, past: PastGame) -> Verdict:
        try:
            games = replayed(past)
        except Refusal:
            return "failed"
        if not (self._kept_its_word(past) and all(_shows(games, each) for each in self._shown)):
            return "failed"
        if self.entropy in past.entropy:
            return "verified"
        return "failed" if self._acknowledged else "consistent"

    def _kept_its_word(self, past: PastGame) -> bool:
        table = self.at_start
        # Seats that were added later bring no randomness.
        announced = [player.entropy for player in table.players] if table else []
        return (
            table is not None
            and commitment_to(past.secret) == self.commitment
            and past.rules == table.rules
            and all(a == b for a, b in zip_longest(past.entropy, announced, fillvalue=""))
            # A bot's randomness would be the server's own, chosen after it has seen ours.
            and not any(p.entropy and names_a_bot(p.name) for p in table.players)
        )


def _glimpse(view: View) -> _Glimpse:
    # Events are left out: a later server may send kinds that this client drops.
    digest = blake2b(repr(replace(view, events=())).encode(), digest_size=16).digest()
    return _Glimpse(view.seq, view.seat, digest)


def _shows(games: list[Game], shown: _Glimpse) -> bool:
    seq, seat, _ = shown
    if not 0 < seq <= len(games) or (seat or 0) >= len(games[seq - 1].scores):
        return False
    return _glimpse(view_of(games[seq - 1], seat)) == shown
