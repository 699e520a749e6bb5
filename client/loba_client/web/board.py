"""What is on a table, live or in a replay, as the templates want to read it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loba_client.model.session import narration
from loba_common import events as ev
from loba_common.cards import Card
from loba_common.melds import Meld
from loba_common.view import View
from loba_protocol.tables import Player

_SHAPES = {"2x3": 6, "2x4": 8, "3x3": 9, "3x4": 12}


class Board(NamedTuple):
    view: View
    players: Sequence[Player]
    events: Sequence[ev.Event]

    @property
    def others(self) -> list[int]:
        """In turn order, from the one after the player."""
        me, seats = self.view.seat, len(self.players)
        return list(range(seats)) if me is None else [(me + n) % seats for n in range(1, seats)]

    @property
    def shape(self) -> str:
        """Columns and rows for all the melds that this many players can make, so none moves."""
        most = max(2 * len(self.players) + 1, len(self.view.melds))
        return next((shape for shape, room in _SHAPES.items() if room >= most), "4x4")

    @property
    def last(self) -> ev.Event | None:
        return self.events[-1] if self.events else None

    @property
    def mover(self) -> str:
        """The id of the element that a card which has just been played flies from."""
        seat = getattr(self.last, "seat", None)
        if isinstance(self.last, ev.Flipped):
            return "stock"
        return "hand" if seat == self.view.seat else f"seat-{seat}"

    @property
    def just_thrown(self) -> bool:
        return isinstance(self.last, ev.Discarded | ev.Flipped)

    def just_drew(self, seat: int) -> str:
        """The id of the pile that the seat has just had a card from, if it has."""
        last = self.last
        if isinstance(last, ev.Drew | ev.Took) and last.seat == seat:
            return "stock" if isinstance(last, ev.Drew) else "pile"
        return ""

    def melds(self) -> Iterator[tuple[Meld, list[tuple[Card, int, bool]]]]:
        """With each card: which twin it is, and whether it came in the last round."""
        fresh = narration.fresh_cards(self.events, self.view.out.count(False))
        for index, meld in enumerate(self.view.melds):
            twins: Counter[Card] = Counter()
            cards = []
            for card in meld.cards:
                cards.append((card, twins[card], (index, card) in fresh))
                twins[card] += 1
            yield meld, cards
