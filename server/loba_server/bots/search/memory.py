"""What a seat can work out from the public events of a hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from loba_common import events
from loba_common.cards import DECK, JOKER, Card
from loba_common.view import View
from loba_server.bots.search.card_bits import Mask, bag_of, tally_of

_WHOLE_DECK = bag_of(DECK)


@dataclass
class SeatMemory:
    holds: list[Card] = field(default_factory=list)  # seen going into the hand, and still there
    took: list[Card] = field(default_factory=list)
    threw: list[Card] = field(default_factory=list)
    passed: list[Card] = field(default_factory=list)  # discards left for a draw from the stock
    last_played: int = 0  # counted in this player's turns

    def plays(self, cards: Iterable[Card]) -> None:
        self.parts_with(cards)
        self.last_played = len(self.threw)

    def parts_with(self, cards: Iterable[Card]) -> None:
        for card in cards:
            if card in self.holds:
                self.holds.remove(card)


class Memory:
    def __init__(self, view: View, log: events.Events, span: int | None = None) -> None:
        """With a `span`, all is forgotten but that many discards, and each player's last take."""
        self.players = [SeatMemory() for _ in view.counts]
        self.span = span
        self.pile: list[Card] = []
        self.taken: Card | None = None  # from the pile in this turn
        self.grown: set[int] = set()  # the melds that were put down or added to in this turn
        self.melds_before_turn = self._melds_now = len(view.melds)
        for event in log:
            self._note(event)
        if span:
            self._forget(span)
        seen = [*view.hand, *self.pile]
        seen += (card for meld in view.melds for card in meld.cards)
        seen += (c for seat, p in enumerate(self.players) if seat != view.seat for c in p.holds)
        self.unseen = tally_of(_WHOLE_DECK - bag_of(seen))
        self.unseen_count = max(1, self.unseen.bit_count())

    def live(self, cards: Mask) -> int:
        """How many copies of the cards may still be in the stock."""
        return (self.unseen & cards).bit_count()

    def _forget(self, span: int) -> None:
        del self.pile[:-span]
        for player in self.players:
            del player.holds[:-1], player.passed[:]

    def _note(self, event: events.Event) -> None:
        match event:
            case events.Discarded(seat=seat, card=card):
                self.players[seat].parts_with((card,))
                self.players[seat].threw.append(card)
                self.melds_before_turn = self._melds_now
                self.pile.append(card)
                self.taken = None
                self.grown.clear()
            case events.Drew(seat=seat):
                self.players[seat].passed += self.pile[-1:]
            case events.Took(seat=seat):
                self.taken = self.pile.pop()
                self.players[seat].holds.append(self.taken)
                self.players[seat].took.append(self.taken)
            case events.Melded(seat=seat, meld=index, cards=cards):
                self.players[seat].plays(cards)
                self.melds_before_turn = min(self.melds_before_turn, index)
                self.grown.add(index)
            case events.LaidOff(seat=seat, card=card, meld=index):
                self.players[seat].plays((card,))
                self.grown.add(index)
            case events.Undid(seat=seat, cards=cards, returned=returned):
                if returned:
                    self.players[seat].parts_with((returned,))
                    del self.players[seat].took[-1:]
                    self.pile.append(returned)
                    self.taken = None
                self.players[seat].holds += cards
            case events.Swapped(seat=seat, card=card):
                self.players[seat].plays((card,))
                self.players[seat].holds.append(JOKER)
            case events.Unswapped(seat=seat, card=card):
                self.players[seat].parts_with((JOKER,))
                self.players[seat].holds.append(card)
            case events.Flipped(card=card):
                self.pile.append(card)
            case events.EndedTurn():
                self.grown.clear()
                self.melds_before_turn = self._melds_now
            case events.Dealt(card=card):
                self.pile = [card]
            case events.Restocked():
                del self.pile[:-1]
