"""`easy` plays whatever it can at once and throws its loneliest card."""

from loba_common.cards import JOKER, RANK, SUIT, Card, Cards, card_at, without
from loba_common.melds import places
from loba_common.moves import Discard, Draw, TurnMove, cards_of
from loba_common.plays import legal_plays
from loba_common.rules import Rules
from loba_common.scoring import card_points
from loba_common.view import View


def move(rules: Rules, view: View) -> TurnMove:
    if plays := legal_plays(rules, view):
        return max(plays, key=lambda play: (len(cards_of(play)), -cards_of(play).count(JOKER)))
    if view.phase == "draw":
        return Draw("stock")

    def loneliness(card: Card) -> tuple[int, int]:
        friends = partners(rules, card)
        company = sum(other in friends for other in without(view.hand, (card,)))
        return -company, card_points(rules, card)

    return Discard(max(throwable(view.hand), key=loneliness))


def throwable(hand: Cards) -> Cards:
    """The distinct cards worth a thought as the discard: a joker only for want of any other."""
    return tuple(card for card in dict.fromkeys(hand) if card != JOKER) or (JOKER,)


def partners(rules: Rules, card: Card) -> frozenset[Card]:
    """The cards of the same rank in other suits, and those within two places in the same suit."""
    if card == JOKER:
        return frozenset()
    suit, allowed = SUIT[card], places(rules)
    own = [place for place in allowed if card_at(place, suit) == card]
    near = [card_at(p + step, suit) for p in own for step in (-2, -1, 1, 2) if p + step in allowed]
    return frozenset((*near, *(card_at(RANK[card], other) for other in "shdc" if other != suit)))
