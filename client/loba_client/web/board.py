"""What is on a table, live or in a replay, as the templates want to read it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loba_client.model.session import narration
from loba_client.texts import Phrase
from loba_common import events as ev
from loba_common.cards import Card
from loba_common.melds import Meld
from loba_common.view import View
from loba_protocol.tables import Player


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
    def on_last_card(self) -> set[int]:
        return narration.on_last_card(self.view)

    def last_turn(self, seat: int) -> list[Phrase]:
        return narration.last_turn(self.events, seat, self.view.out.count(False))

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

    def melds(self) -> Iterator[tuple[int, Meld, list[tuple[Card, int, bool]]]]:
        """By owner. With each card: which twin it is, and whether it came in the last round."""
        fresh = narration.fresh_cards(self.events, self.view.out.count(False))
        for index, meld in sorted(enumerate(self.view.melds), key=lambda each: each[1].owner):
            twins: Counter[Card] = Counter()
            cards = []
            for card in meld.cards:
                cards.append((card, twins[card], (index, card) in fresh))
                twins[card] += 1
            yield index, meld, cards
