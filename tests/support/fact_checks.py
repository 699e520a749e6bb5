"""Check the coach's facts against a game by brute force, sharing nothing with the bots."""

from collections import Counter

from msgspec.structs import replace

from loba_common import apply
from loba_common import events as ev
from loba_common.cards import DECK, JOKER, RANK, SUIT, without
from loba_common.melds import Meld, kind_of
from loba_common.plays import lay_offs, legal_plays, melds_in
from loba_common.scoring import card_points, hand_points
from loba_common.view import view_of


def taken_and_held(game, seat):
    held = []
    for event in game.log:
        if getattr(event, "seat", None) != seat:
            continue
        if isinstance(event, ev.Took):
            held.append(event.card)
        elif isinstance(event, ev.Melded | ev.LaidOff | ev.Discarded):
            for card in getattr(event, "cards", None) or [event.card]:
                held = list(without(held, [card])) if card in held else held
    return held


def unseen(game):
    rivals = [seat for seat in game.seats_in if seat != game.turn]
    hidden = Counter(game.stock) + sum((Counter(game.hands[seat]) for seat in rivals), Counter())
    return hidden - sum((Counter(taken_and_held(game, seat)) for seat in rivals), Counter())


def completing(rules, card, hand):
    """The cards that would put a held card into a meld."""
    melds = ((draw, meld) for draw in set(DECK) for meld in melds_in(rules, (*hand, draw)))
    return {draw for draw, meld in melds if card in meld and meld.count(draw) > hand.count(draw)}


def go_together(rules, card, other):
    near = {c for c in DECK if c == JOKER or RANK[c] == RANK[card] or SUIT[c] == SUIT[card]}
    threes = (meld for third in near for meld in melds_in(rules, (card, other, third)))
    return other not in (card, JOKER) and any(threes)


def passed_over(game, seat):
    top = None
    for event in game.log:
        if isinstance(event, ev.Dealt | ev.Discarded):
            top = event.card
        elif event == ev.Drew(seat):
            yield top


def holds_of_a_discard(game, thrown, fact):
    """Whether a fact that is given for throwing a card now is true."""
    rules, hand, card, left = game.rules, game.hands[game.turn], fact.card, unseen(game)
    kept, following = without(hand, [thrown]), game.next_in(game.turn)

    def outs(of):
        return sum(left[draw] for draw in completing(rules, of, hand))

    def fits(table, each):
        return any(lay_offs(rules, table, each))

    match fact.kind:
        case "last":
            return hand == (card,)
        case "twin":
            return card == thrown and card in kept
        case "instead":
            return fits(game.melds, card) and sorted(fact.cards) == sorted(kept)
        case "spare":
            return fact.cards in melds_in(rules, kept)
        case "lonely" | "lonely_dear":
            alone = not any(go_together(rules, card, other) or other == card for other in kept)
            return alone and fact.n == card_points(rules, card)
        case "dead" | "far":
            return set(fact.cards) == completing(rules, card, hand) and not outs(card)
        case "waits":
            return fact.n == outs(card) and set(fact.cards) <= set(kept)
        case "fewer":
            return (fact.n, fact.of) == (outs(card), outs(*fact.cards))
        case "dearer":
            return (fact.n, fact.of) == (card_points(rules, card), hand_points(rules, fact.cards))
        case "hold" | "hold_for_bonus" | "hold_for_choice":
            table = (Meld(0, kind_of(rules, fact.cards), fact.cards),)
            denied = sum(n for c, n in left.items() if fits(table, c) and not fits(game.melds, c))
            unopened = rules.bonus == "whole_hand" and not view_of(game, game.turn).has_melded
            return (
                fact.cards in melds_in(rules, kept)
                and fact.n == hand_points(rules, fact.cards)
                and (unopened if fact.kind == "hold_for_bonus" else fact.of == denied)
            )
        case "hold_card":
            return card in kept and fits(game.melds, card) and fact.n == card_points(rules, card)
        case "wait_for_bonus" | "play_on":
            ends = sum(n for c, n in left.items() if plays_all(game, (*kept, c), 0))
            return plays_all(game, hand, 1) and (fact.kind == "play_on" or fact.n == ends)
        case "threw":
            return fact.seat == following and ev.Discarded(following, *fact.cards) in game.log
        case "passed":
            return fact.seat == following and fact.cards[0] in passed_over(game, following)
        case "feeds":
            table = tuple(meld for meld in game.melds if meld.cards == fact.cards)
            opened = any(meld.owner == following for meld in game.melds)
            return fact.seat == following and opened and fits(table, card) and rules.take != "meld"
        case "wanted" | "took_other":
            together = {go_together(rules, card, other) for other in fact.cards}
            held = set(fact.cards) <= set(taken_and_held(game, following))
            return fact.seat == following and held and together == {fact.kind == "wanted"}
    raise AssertionError(f"{fact.kind} is no fact about a discard")


def plays_all(game, hand, but):
    """Whether the seat on turn, with this hand, could put all but so many cards on the table."""
    hands = tuple(hand if seat == game.turn else held for seat, held in enumerate(game.hands))
    open_games, seen = [replace(game, hands=hands)], set()
    for each in open_games:
        held = each.hands[game.turn]
        if len(held) <= but:
            return True
        for play in legal_plays(each.rules, view_of(each, game.turn)):
            after = apply(each, game.turn, play)
            if (state := frozenset(Counter(after.melds).items())) not in seen:
                seen.add(state)
                open_games.append(after)
    return False
