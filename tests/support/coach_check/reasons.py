"""For each of the coach's English sentences: whether it is true, and about the turn that it seems.

`at` is the table, `best` the turn that is advised, and `other` the one that it is set against.
"""

import re
from itertools import combinations, permutations

from msgspec.structs import replace

from tests.support.coach_check.own_rules import (
    CARDS,
    JOKER,
    grown,
    has,
    is_meld,
    less,
    points,
    shortest_melds,
    shown,
    swapped,
)
from tests.support.coach_check.table import CARD, cards_in, events, known_cards

_BLANKS = {"C": f"({CARD})", "M": f"({CARD}(?: {CARD})*)", "N": r"(-?\d+)", "P": r"(.+?)"}
CHECKS = {}


def says(*sentences):
    """<C> is a card, <M> some cards, <N> a number and <P> a player."""
    return lambda check: CHECKS.update(dict.fromkeys(sentences, check))


def read(sentence):
    """Its entry in `CHECKS`, and what fills the blanks."""
    for key in CHECKS:
        if found := re.fullmatch(re.sub("<(.)>", lambda blank: _BLANKS[blank[1]], key), sentence):
            kinds = ({"M": cards_in, "N": int}.get(each, str) for each in re.findall("<(.)>", key))
            return key, [kind(text) for kind, text in zip(kinds, found.groups(), strict=True)]
    raise AssertionError(f"Nothing checks: {sentence}")


def _go_together(rules, card, other):
    threes = (order for third in CARDS for order in permutations((card, other, third)))
    lenient = replace(rules, min_escalera=3, max_jokers=1)
    return JOKER in (card, other) or any(is_meld(lenient, three) for three in threes)


def _in_a_meld(rules, card, hand):
    return any(card in meld for meld in shortest_melds(rules, tuple(sorted(hand))))


def _makes(rules, card, meld, hand):
    return is_meld(rules, meld) and has((*hand, card), meld) and card in meld


@says("You can go out in this turn")
def _(at, best, other):
    return not best.kept and not at.earns_bonus(by_play=not best.thrown)


@says("You can go out in this turn, with the bonus")
def _(at, best, other):
    return not best.kept and at.earns_bonus(by_play=not best.thrown)


@says("You could go out now, but without the bonus")
def _(at, best, other):
    return best.kept and at.ways_out() == {False}


@says("Going out now earns no bonus; keeping <M>, <N> unseen cards? would earn it next turn")
def _(at, best, other, kept, n):
    as_said = sorted(kept) == sorted(best.kept) and n == at.draws(best, "bonus")
    return as_said and at.ways_out() == {False}


@says("The score decides it: you have <N>, and <P> <N>")
def _(at, best, other, own, name, theirs):
    return (own, theirs) == (at.game.scores[at.game.turn], at.game.scores[at.names.index(name)])


@says("Here you may take <C> only for a new meld, and you have none for it")
def _(at, best, other, card):
    return card == at.top and at.rules.take == "meld" and not at.takes()


@says("Here you may take <C> only to play it at once, and you cannot")
def _(at, best, other, card):
    return card == at.top and at.rules.take != "free" and not at.takes()


@says("You already hold <C>")
def _(at, best, other, card):
    return best.pile == "stock" and card == at.top and card in at.hand


@says("<C> goes with none of your cards")
def _(at, best, other, card):
    rest = at.hand if best.pile == "stock" else less(at.hand, [card])
    alone = not any(each == card or _go_together(at.rules, card, each) for each in rest)
    return alone and card == (at.top if best.pile == "stock" else best.thrown)


@says("<C> makes no new meld for you")
def _(at, best, other, card):
    idle = not _in_a_meld(at.rules, card, (*at.hand, card))
    return best.pile == "stock" and card == at.top and idle


@says("Melding <M> now gives up the bonus for going out all at once")
def _(at, best, other, meld):
    return at.rules.bonus == "whole_hand" and not best.opened and meld in other.melds and other.kept


@says("Taking <C> for <M> spends your joker")
def _(at, best, other, card, meld):
    spent = JOKER in meld and JOKER in at.hand and card in meld and meld in other.melds
    return spent and best.pile == "stock" and card == at.top


@says("Taking <C> and throwing <C> adds <N> points? to your hand")
def _(at, best, other, card, thrown, n):
    more = points(at.rules, other.kept) - points(at.rules, at.hand)
    return (other.pile, card, thrown, n) == ("take", at.top, other.thrown, more)


@says("Taking <C> and throwing <C> sheds <N> points?")
def _(at, best, other, card, thrown, n):
    fewer = points(at.rules, at.hand) - points(at.rules, best.kept)
    return (best.pile, card, thrown, n) == ("take", at.top, best.thrown, fewer)


def _count_of_draws(goal, words):
    @says(f"From the stock, <N> of the <N> unseen cards would {words}")
    def _(at, best, other, n, of):
        return best.pile == "stock" and (n, of) == (at.draws(best, goal), at.unseen.total())

    when = "" if goal == "play" else " next turn"

    @says(f"Keeping <M>, <N> unseen cards? would {words}{when}; keeping <M>, <N>")
    def _(at, best, other, ours, n, theirs, of):
        same_rest = less(best.kept, ours) == less(other.kept, theirs)
        return same_rest and n == at.draws(best, goal) > at.draws(other, goal) == of


_count_of_draws("play", "give you more to play")
_count_of_draws("out", "put you out")
_count_of_draws("bonus", "put you out with the bonus")


def _fits(at, best, other, card, meld):
    at_stake = card == (at.top if best.pile == "take" else None) or card == other.thrown
    return at_stake and meld in at.melds and grown(at.rules, meld, card)


@says("<C> can be laid off on <M>")
def _(at, best, other, card, meld):
    return at.opened and _fits(at, best, other, card, meld)


@says("<C> can be laid off on <M>, once you have melded")
def _(at, best, other, card, meld):
    return not at.opened and _fits(at, best, other, card, meld)


@says("<C> makes the meld <M>")
def _(at, best, other, card, meld):
    hand = at.hand + (JOKER,) * best.played.count(JOKER)  # which a swap may have won
    return best.pile == "take" and card == at.top and _makes(at.rules, card, meld, hand)


@says("<C> wins you the joker from <M>")
def _(at, best, other, card, meld):
    return card in best.played and meld in at.melds and swapped(at.rules, meld, card)


@says("A joker can stand for any card of an escalera")
def _(at, best, other):
    return best.pile == "take" and at.top == JOKER


@says("<C> goes with your <M>: <N> unseen cards? would make a meld with it")
def _(at, best, other, card, mates, n):
    outs = (c for c in at.unseen.elements() if _in_a_meld(at.rules, card, (*best.kept, c)))
    taken = best.pile == "take" and card == at.top
    return taken and has(best.kept, mates) and has(at.hand, mates) and n == len(list(outs))


@says("Playing <M> sheds <N> points?")
def _(at, best, other, cards, n):
    ours = has(best.played, cards) and has(at.hand, cards) and not has(other.played, best.played)
    return ours and n == points(at.rules, cards)


@says("Playing <M> leaves you <N> cards? after the turn")
def _(at, best, other, cards, n):
    return has(best.played, cards) and n == len(best.kept) < len(other.kept)


@says("<P> holds only <N> cards?, and may soon go out")
def _(at, best, other, name, n):
    seat = at.names.index(name)
    return seat != at.game.turn and n == len(at.game.hands[seat]) <= 3


@says("Melding <M> lets you lay off from now on: <N> unseen (?:card fits|cards fit) the table")
def _(at, best, other, meld, n):
    fit = sum(at.unseen[card] for card in at.fitting(best.table))
    return meld in best.melds and not other.opened and n == fit


def _is_held(at, best, meld, risk):
    return is_meld(at.rules, meld) and has(best.kept, meld) and risk == points(at.rules, meld)


@says("Holding <M> keeps the bonus for going out all at once open, and risks <N> points?")
def _(at, best, other, meld, risk):
    return _is_held(at, best, meld, risk) and at.rules.bonus == "whole_hand" and not best.opened


@says("Holding <M> denies the others <N> cards? to lay off, and risks <N> points?")
def _(at, best, other, meld, n, risk):
    denied = at.fitting([meld]) - at.fitting(best.table)
    return _is_held(at, best, meld, risk) and n == sum(at.unseen[card] for card in denied)


@says("Holding <M> leaves its cards free for other melds, and risks <N> points?")
def _(at, best, other, meld, risk):
    return _is_held(at, best, meld, risk)


@says("<C> can wait to be laid off or melded; holding it risks <N> points?")
def _(at, best, other, card, risk):
    fits = at.opened and any(grown(at.rules, meld, card) for meld in at.melds)
    return fits and card in best.kept and card in other.played and risk == points(at.rules, [card])


@says("You hold <C> twice, and can spare one")
def _(at, best, other, card):
    return card == best.thrown and card in best.kept and at.hand.count(card) == 2


@says("A joker cannot be thrown while you hold any other card")
def _(at, best, other):
    return JOKER in best.kept and best.thrown != JOKER


@says("Throwing <C> breaks up <M>")
def _(at, best, other, card, meld):
    broken = _makes(at.rules, card, meld, other.kept) and not has(other.kept, meld)
    return broken and card == other.thrown != best.thrown


@says("Throwing <C> sheds <N> points?; throwing <C> sheds <N>")
def _(at, best, other, ours, n, theirs, of):
    counted = n == points(at.rules, [ours]) > points(at.rules, [theirs]) == of
    return counted and (ours, theirs) == (best.thrown, other.thrown)


@says("Throwing <C> lets <P> lay it off on <M>")
def _(at, best, other, card, name, meld):
    may = at.rules.take != "meld" and any(each.owner == at.next for each in at.game.melds)
    there = sorted(meld) in map(sorted, other.table) and grown(at.rules, meld, card)
    return may and there and (card, name) == (other.thrown, at.names[at.next])


@says("<P> took <M>, so throwing <C> may hand over a meld")
def _(at, best, other, name, took, card):
    held = has(shown(known_cards(at.game, at.next)), took)
    useful = all(_go_together(at.rules, card, each) for each in took)
    return held and useful and (card, name) == (other.thrown, at.names[at.next])


@says("<P> has thrown <C>, so is less likely to want <C>")
def _(at, best, other, name, seen, card):
    thrown = shown(event.card for event in events(at.game, "Discarded", at.next))
    alike = seen in thrown and seen[:-1] == card[:-1]
    return alike and (card, name) == (best.thrown, at.names[at.next])


@says("<P> did not take <C>, so is less likely to want <C>")
def _(at, best, other, name, seen, card):
    alike = seen in at.passed_over() and seen[:-1] == card[:-1]
    return alike and (card, name) == (best.thrown, at.names[at.next])


@says(
    "<C> is safer to throw than <C>: <N> unseen (?:pair makes|pairs make) a meld with it, "
    "against <N>"
)
def _(at, best, other, ours, theirs, n, of):
    def pairs(card):
        near = [c for c in at.unseen.elements() if c[:-1] == card[:-1] or c[-1] == card[-1]]
        return sum(_in_a_meld(at.rules, card, (*pair, card)) for pair in combinations(near, 2))

    return (ours, theirs) == (best.thrown, other.thrown) and n == pairs(ours) < pairs(theirs) == of


@says("The coach has no count to show here, and goes by experience")
def _(at, best, other):
    return best.kept


@says("Nobody will ever hold that card, so either way is as good")
def _(at, best, other):
    return at.rules.turn == "sheet" and best.pile == "stock"


@says("You have no play, and so no discard")
def _(at, best, other):
    fits = at.opened and any(grown(at.rules, m, card) for m in at.melds for card in at.hand)
    stuck = not fits and not shortest_melds(at.rules, tuple(sorted(at.hand)))
    return at.rules.turn == "sheet" and stuck and not best.thrown


@says("A play lets you discard")
def _(at, best, other):
    return at.rules.turn == "sheet" and best.played and best.thrown


@says("A play that is kept for a later turn earns another discard")
def _(at, best, other):
    return at.rules.turn == "sheet"


@says("<C> would cost you <N>")
def _(at, best, other, card, n):
    return card == best.thrown and n == points(at.rules, [card])
