"""Why a turn is a good one, in terms that a player can check on the table."""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from loba_common.advice import Advice, Fact
from loba_common.cards import JOKER, Card, Cards, without
from loba_common.events import Events
from loba_common.moves import Discard, Draw, Play, PutDown, TurnMove, cards_of
from loba_common.plays import melds_in
from loba_common.rules import Rules
from loba_common.scoring import card_points, hand_points
from loba_common.view import View
from loba_server.bots import facts, hard, normal, sheet
from loba_server.bots.card_bits import MASK
from loba_server.bots.endings import earns_bonus
from loba_server.bots.features import Situation
from loba_server.bots.judging import cost
from loba_server.bots.memory import Memory
from loba_server.bots.pairs import partner_mask, partners, throwable, wanted_by
from loba_server.bots.planner import Turn, fitting, plans, way_out

REASONS = 3
# Chances that the next player can meld a card.
SAFE_CHANCE, UNLIKELY = 0.15, 0.4


def advise(rules: Rules, view: View, log: Events) -> Advice:
    """The next move of `hard`, and the best turn that does without it."""
    if rules.turn == "sheet":
        return sheet.advise(rules, view, log)
    best, *others = hard.scales(rules, view, log).choices()
    moves = best.turn.moves
    # Plays that come in another order make no other choice yet.
    second = next(
        (each for each in others if each.turn.moves[0] not in moves[:-1] + moves[:1]), None
    )
    if second is None:
        return explain(rules, view, log, best.turn)
    advice = explain(rules, view, log, best.turn, second.turn)
    return replace(advice, runner_up=second.turn.moves[0], close=cost(rules, best, second).close)


def advise_at_once(rules: Rules, view: View, log: Events) -> Advice:
    """The next move of `normal`, which needs no worker."""
    if rules.turn == "sheet":
        return sheet.advise(rules, view, log)
    return explain(rules, view, log, normal.turn(rules, view, log))


def explain(rules: Rules, view: View, log: Events, turn: Turn, other: Turn | None = None) -> Advice:
    situation = Situation(rules, view, Memory(view, log))
    found = tuple(_for_the_next_move(situation, turn, other))
    return replace(_in_a_word(situation, turn), facts=found)


def why_better(at: Situation, turn: Turn, other: Turn) -> tuple[Fact, ...]:
    """Only about the parts in which the two turns differ."""
    if at.rules.turn == "sheet":
        return tuple(sheet.reasons(at, turn))
    found = list(facts.about_going_out(at, turn))
    if turn.goes_out:
        return tuple(found)
    if turn.throw is None:
        return (*found, *facts.for_the_stock(at, turn, other))
    if other.throw is None and not other.goes_out:
        return (*found, *facts.for_the_take(at, turn), *_first(facts.for_the_plays(at, turn)))
    found += facts.against_the_throw(at, turn, other)
    if len(turn.kept) > len(other.kept):
        found += facts.for_holding(at, turn)
    elif len(turn.kept) < len(other.kept):
        found += _first(facts.for_the_plays(at, turn))
    signs = list(facts.about_the_next_player(at, turn, other)) if turn.throw != other.throw else []
    found += (sign for sign in signs if sign.card == other.throw)
    found += facts.about_the_next_draw(at, turn, other)
    if turn.throw != other.throw:
        found += _first(facts.for_the_throw(at, turn, other))
        found += (sign for sign in signs if sign.card != other.throw)
    return tuple(found[:REASONS]) or tuple(facts.for_the_plays(at, turn))


def _for_the_next_move(at: Situation, turn: Turn, other: Turn | None) -> Iterator[Fact]:
    move, ending = turn.moves[0], list(facts.about_going_out(at, turn))
    if turn.goes_out:
        yield from [Fact("last", move.card)] if isinstance(move, Discard) else ending
    elif move == Draw("stock"):
        yield from islice(chain(ending, facts.for_the_stock(at, turn, other)), 2)
    elif at.view.phase == "draw":
        yield from islice(chain(ending, facts.for_the_take(at, turn)), 2)
    elif isinstance(move, Discard):
        yield from _first(facts.for_the_throw(at, turn, other))
        yield from ending or facts.for_holding(at, turn)
        yield from _first(facts.about_the_next_player(at, turn, other))
    else:
        yield from islice(chain(ending, facts.for_the_plays(at, turn)), 2)


def _first(found: Iterator[Fact]) -> Iterator[Fact]:
    return islice(found, 1)


def _in_a_word(situation: Situation, turn: Turn) -> Advice:
    """The one reason that the first release can put into words."""
    rules, view, memory, move = situation.rules, situation.view, situation.memory, turn.moves[0]
    if not turn.plan.goes_out and way_out(plans(rules, view)):
        return Advice(move, "play_on")
    if move == Draw("stock"):
        return Advice(move, "draw_stock")
    if isinstance(move, Discard):
        return _throw(situation, move)
    if turn.plan.goes_out:
        bonus = earns_bonus(rules, view, memory, by_play=not turn.plan.hand)
        return Advice(move, "go_out_bonus" if bonus else "go_out")
    if view.phase == "draw":
        return _take(rules, view, memory, turn, move)
    assert isinstance(move, Play)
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
    if card not in view.hand and (company or JOKER in view.hand):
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
