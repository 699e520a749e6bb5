"""Why a turn's next move is a good one, in terms that a player can check on the table."""

from loba_common.advice import Advice
from loba_common.cards import JOKER, Card, Cards, without
from loba_common.events import Events
from loba_common.moves import Discard, Draw, LayOff, PutDown, TurnMove, cards_of
from loba_common.plays import melds_in
from loba_common.rules import Rules
from loba_common.scoring import card_points, hand_points
from loba_common.view import View
from loba_server.bots.card_bits import MASK
from loba_server.bots.endings import earns_bonus
from loba_server.bots.features import Situation
from loba_server.bots.memory import Memory
from loba_server.bots.pairs import partner_mask, partners, throwable, wanted_by
from loba_server.bots.planner import Turn, fitting, plans, way_out

# Chances that the next player can meld a card.
SAFE_CHANCE, UNLIKELY = 0.15, 0.4


def explain(rules: Rules, view: View, log: Events, turn: Turn) -> Advice:
    move, memory = turn.moves[0], Memory(view, log)
    if not turn.plan.goes_out and way_out(plans(rules, view)):
        return Advice(move, "play_on")
    if move == Draw("stock"):
        return Advice(move, "draw_stock")
    if isinstance(move, Discard):
        return _throw(Situation(rules, view, memory), move)
    if turn.plan.goes_out:
        bonus = earns_bonus(rules, view, memory, by_play=not turn.plan.hand)
        return Advice(move, "go_out_bonus" if bonus else "go_out")
    if view.phase == "draw":
        return _take(rules, view, memory, turn, move)
    assert isinstance(move, PutDown | LayOff)
    points = hand_points(rules, cards_of(move))
    return Advice(move, "meld" if isinstance(move, PutDown) else "lay_off", points=points)


def _take(rules: Rules, view: View, memory: Memory, turn: Turn, move: TurnMove) -> Advice:
    card = view.discard
    assert card is not None
    planned = next((play for play in turn.plan.plays if card in cards_of(play)), None)
    if isinstance(planned, PutDown):
        return Advice(move, "take_melds", without(planned.cards, (card,)))
    if planned:
        return Advice(move, "take_lays_off")
    if melds := [meld for meld in melds_in(rules, (*view.hand, card)) if card in meld]:
        return Advice(move, "take_melds", without(max(melds, key=len), (card,)))
    if card in fitting(rules, view.melds) and (view.has_melded or melds_in(rules, view.hand)):
        return Advice(move, "take_lays_off")
    kept = without((*view.hand, card), (turn.throw or card,))
    if card == JOKER:
        best = max(throwable(view.hand), key=lambda held: memory.live(partner_mask(rules, held)))
        return Advice(move, "take_improves", (best,))
    company = _company(rules, card, kept) or _company(rules, card, view.hand)
    if company or JOKER in view.hand:
        return Advice(move, "take_improves", company or (JOKER,))
    return Advice(move, "take_cheap")


def _company(rules: Rules, card: Card, hand: Cards) -> Cards:
    return tuple(held for held in dict.fromkeys(hand) if held in partners(rules, card))


def _throw(situation: Situation, move: Discard) -> Advice:
    rules, view, memory, card = situation.rules, situation.view, situation.memory, move.card
    kept, points = without(view.hand, (card,)), card_points(rules, card)
    if not kept:
        return Advice(move, "throw_last")
    if melds := melds_in(rules, kept):
        return Advice(move, "throw_and_hold", max(melds, key=len))
    fits = fitting(rules, view.melds)
    if card in fits and view.has_melded and not points:
        return Advice(move, "throw_free")
    if card != JOKER and card not in fits:
        if not _company(rules, card, kept) and JOKER not in kept:
            return Advice(move, "throw_lonely", points=points)
        wanted = wanted_by(rules, card, kept) & ~MASK[JOKER]
        needed = tuple(other for other in MASK if wanted & MASK[other])
        if needed and not memory.live(wanted) and set(needed).isdisjoint(kept):
            return Advice(move, "throw_dead", needed, points)

    def chances(held: Card) -> tuple[bool, int]:
        return held in fits, memory.live(wanted_by(rules, held, view.hand))

    # Something other than its chances must speak for this card over any that has fewer.
    weaker = [held for held in throwable(view.hand) if chances(held) < chances(card)]
    if any(card_points(rules, held) < points for held in weaker):
        return Advice(move, "throw_costly", points=points)
    # A card that costs nothing has only its safety left to speak for it.
    safe_below = SAFE_CHANCE if points else UNLIKELY
    if weaker and card not in fits and situation.meld_chance(card) < safe_below:
        return Advice(move, "throw_safe")
    if weaker and points:
        return Advice(move, "throw_costly", points=points)
    return Advice(move, "throw_weakest")
