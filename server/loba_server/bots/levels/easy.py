"""`easy` plays whatever it can at once and throws its loneliest card."""

from loba_common.cards import JOKER, Card
from loba_common.moves import Discard, Draw, TurnMove, cards_of
from loba_common.plays import legal_plays
from loba_common.rules import Rules
from loba_common.scoring import card_points
from loba_common.view import View
from loba_server.bots.search.pairs import partners, throwable


def move(rules: Rules, view: View) -> TurnMove:
    if plays := legal_plays(rules, view):
        return max(plays, key=lambda play: (len(cards_of(play)), -cards_of(play).count(JOKER)))
    if view.phase == "draw":
        return Draw("stock")

    def loneliness(card: Card) -> tuple[int, int]:
        return -len(partners(rules, card).intersection(view.hand)), card_points(rules, card)

    return Discard(max(throwable(view.hand), key=loneliness))
