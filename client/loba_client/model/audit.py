"""Check a finished game against what the server promised, and what it showed along the way."""

import os
from hashlib import blake2b
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.replay import replay
from loba_common.shuffle import commitment_to, seed_from
from loba_common.state import Game
from loba_common.view import View, view_of
from loba_protocol.cast import CAST
from loba_protocol.club import PastGame
from loba_protocol.tables import TableInfo
from loba_protocol.text import BOT_NAMES

Verdict: TypeAlias = Literal["verified", "consistent", "unchecked", "failed"]


def replayed(record: PastGame) -> list[Game]:
    """The game at its deal and after each move. Refuses a record that is no legal game."""
    seed = seed_from(record.secret, record.entropy)
    return list(replay(record.rules, len(record.entropy), seed, record.moves))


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
        self.offered_on: object = None  # the link that the entropy was last sent on
        self._acknowledged = False
        self.verdict: Verdict | None = None
        self.at_start: TableInfo | None = None
        self._shown: list[_Glimpse] = []

    def acknowledge(self) -> None:
        self._acknowledged = True

    def give_way(self) -> None:
        """Until the deal, the window that has replaced this one sends its own randomness."""
        self._acknowledged &= self.at_start is not None

    def saw(self, table: TableInfo, view: View) -> None:
        self.at_start = self.at_start or table
        self._shown.append(_glimpse(view))

    def judge(self, record: PastGame) -> Verdict:
        try:
            games = replayed(record)
        except Refusal:
            return "failed"
        if not (self._kept_its_word(record) and all(_shows(games, each) for each in self._shown)):
            return "failed"
        if self.entropy in record.entropy:
            return "verified"
        return "failed" if self._acknowledged else "consistent"

    def _kept_its_word(self, record: PastGame) -> bool:
        table = self.at_start
        # Seats that were added later bring no randomness.
        announced = [player.entropy for player in table.players] if table else []
        return (
            table is not None
            and commitment_to(record.secret) == self.commitment
            and record.rules == table.rules
            and all(a == b for a, b in zip_longest(record.entropy, announced, fillvalue=""))
            # A bot's randomness would be the server's own, chosen after it has seen ours.
            and not any(p.entropy and p.name in (*BOT_NAMES, *CAST) for p in table.players)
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
