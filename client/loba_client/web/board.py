"""What is on a table, live or in a replay, as the templates want to read it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loba_client.model.session import narration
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

    def state_of(self, seat: int) -> str:
        last = seat in narration.on_last_card(self.view)
        return "out" if self.view.out[seat] else "last" if last else ""

    def last_turn(self, seat: int) -> ev.Events:
        events = narration.last_round(self.events, self.view.out.count(False))
        return tuple(each for each in events if getattr(each, "seat", None) == seat)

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

    def melds(self) -> Iterator[tuple[int, Meld, tuple[tuple[Card, int, bool], ...]]]:
        """By owner. With each card: which twin it is, and whether it came in the last round."""
        fresh = narration.fresh_cards(self.events, self.view.out.count(False))
        for index, meld in sorted(enumerate(self.view.melds), key=lambda each: each[1].owner):
            held = meld.cards
            cards = ((c, held[:at].count(c), (index, c) in fresh) for at, c in enumerate(held))
            yield index, meld, tuple(cards)
