"""What the end of the hand would bring, found by having the rules score an imagined one."""

from msgspec.structs import replace

from loba_common.rules import Rules
from loba_common.scoring import end_hand, reentry_total
from loba_common.state import Game, replaced
from loba_common.view import View
from loba_server.bots.search.memory import Memory


def earns_bonus(rules: Rules, view: View, memory: Memory, *, by_play: bool) -> bool:
    """Whether going out in this turn does."""
    game = replace(_without_cards(rules, view), melds_before_turn=memory.melds_before_turn)
    return end_hand(game, view.turn, by_play=by_play).sheet[-1].points[view.turn] != 0


def comeback_total(rules: Rules, view: View) -> int | None:
    """The total that the seat could re-enter on if this hand put it out."""
    over = replaced(view.scores, view.turn, rules.limit + max(0, *view.scores) + 1)
    game = end_hand(replace(_without_cards(rules, view), scores=over), None)
    return reentry_total(rules, game.scores, game.out) if view.turn in game.offers else None


def _without_cards(rules: Rules, view: View) -> Game:
    seats = len(view.counts)
    return Game(
        rules=rules,
        seed=b"",
        scores=view.scores,
        out=view.out,
        reentries=view.reentries or (0,) * seats,
        hand_no=view.hand_no,
        dealer=view.dealer,
        turn=view.turn,
        hands=((),) * seats,
        melds=view.melds,
    )
