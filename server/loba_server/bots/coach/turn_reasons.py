"""What sets one way to play and discard apart from another. Each function has one topic."""

from collections.abc import Iterator

from loba_common.advice import Fact
from loba_common.cards import JOKER, RANK, Card, Cards
from loba_common.melds import Meld, kind_of
from loba_common.moves import Draw, PutDown, Swap, cards_of
from loba_common.plays import melds_in
from loba_common.scoring import hand_points
from loba_server.bots.coach import counts
from loba_server.bots.coach.counts import ASIDE, Reason, beyond, played, table_left
from loba_server.bots.network.situation import RECENT, Situation
from loba_server.bots.search.card_bits import mask_of
from loba_server.bots.search.pairs import partners
from loba_server.bots.search.planner import Turn, fitting

FEW_CARDS = 3  # with which a rival may go out soon
CARDS_NAMED = 5  # of a whole hand, in one sentence


def about_the_points(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    rules, view, ours, theirs = at.rules, at.view, turn.throw, other.throw
    risk = 0.5 if view.counts[_closest(at)] <= FEW_CARDS else 0.2  # of being caught with them
    saved = hand_points(rules, other.kept) - hand_points(rules, turn.kept)
    if cards := _only_played_by(at, turn, other):
        if saved > 0 and (points := hand_points(rules, cards)):
            yield Reason(risk * min(saved, points), Fact("plays_points", cards=cards, n=points))
        elif len(turn.kept) < len(other.kept):
            yield Reason(1, Fact("leaves", cards=cards, n=len(turn.kept)))
    if ours and theirs and saved > 0 and ours in other.kept and at.points[ours] > at.points[theirs]:
        dearer = Fact("dearer", ours, (theirs,), at.points[ours], at.points[theirs])
        yield Reason(risk * min(saved, dearer.n - dearer.of), dearer)


def about_the_race(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    """It weighs less than the points, which it only explains."""
    seat = _closest(at)
    if at.view.counts[seat] <= FEW_CARDS:
        for weight, fact in about_the_points(at, turn, other):
            if fact.kind != "leaves":
                yield Reason(weight / 2, Fact("race", n=at.view.counts[seat], seat=seat))


def about_the_table(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    view, plays = at.view, turn.plan.plays
    for play in plays:
        if isinstance(play, Swap) and play not in other.plan.plays and play.meld < len(view.melds):
            yield Reason(5, Fact("frees_joker", play.card, view.melds[play.meld].cards))
    opens = plays and not (view.has_melded or other.plan.plays)
    if opens and (live := at.memory.live(mask_of(fitting(at.rules, table_left(at, turn))))):
        yield Reason(live / 10, Fact("opens", cards=cards_of(plays[0]), n=live))
    for play in other.plan.plays:
        if isinstance(play, PutDown) and play not in plays and not beyond(play.cards, turn.kept):
            yield _holding(at, turn, play.cards)
    if view.has_melded and len(turn.kept) > len(other.kept):
        for card in _only_played_by(at, other, turn):
            if card in turn.kept and counts.fitted(at.rules, view.melds, card):
                yield Reason(0.2, Fact("hold_card", card, n=at.points[card]))


def held_back(at: Situation, turn: Turn) -> Iterator[Fact]:
    """Whoever sees a meld in hand will wonder why it stays there."""
    if melds := melds_in(at.rules, turn.kept):
        yield _holding(at, turn, max(melds, key=len)).fact


def about_the_hand(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    """What the other turn's discard would lose, and how little this one's is needed."""
    rules, card, theirs = at.rules, turn.throw, other.throw
    if card is None:
        return
    if theirs and theirs != card and theirs not in other.kept:
        meld = counts.meld_made(rules, other.kept, theirs)
        if meld and not counts.meld_made(rules, turn.kept, card):
            yield Reason(5, Fact("breaks", theirs, meld))
        onto = counts.fitted(rules, at.view.melds, theirs)
        if onto and not counts.fitted(rules, at.view.melds, card):
            yield Reason(3, Fact("fits" if at.view.has_melded else "fits_later", theirs, onto))
    hand = at.view.hand
    as_idle = not theirs or theirs in other.kept or _is_idle(at, theirs)
    weight = ASIDE if as_idle or theirs == card else 0.8
    if set(turn.kept) == {JOKER} and card != JOKER and not turn.plan.plays:
        yield Reason(ASIDE, Fact("joker_stays"))
    elif card in turn.kept and hand.count(card) == 2:
        yield Reason(weight, Fact("twin", card))
    elif card in hand and _is_idle(at, card):
        yield Reason(weight, Fact("lonely", card))


def about_the_next_draw(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    if not (turn.throw and other.throw) or other.goes_out:
        return
    cards, others = beyond(turn.kept, other.kept), beyond(other.kept, turn.kept)
    if not (cards and others):
        cards, others = turn.kept, other.kept
    if max(len(cards), len(others)) > CARDS_NAMED or sorted(cards) == sorted(others):
        return
    ours, theirs = counts.outs(at, turn), counts.outs(at, other)

    def gain(worth: int, fact: Fact) -> Reason:
        return Reason(worth * (fact.n - fact.of) / at.memory.unseen_count, fact)

    if ours.bonus > theirs.bonus:
        yield gain(40, Fact("keeps_bonus", None, cards, ours.bonus, theirs.bonus, others=others))
    if ours.out > theirs.out:
        yield gain(30, Fact("keeps_out", None, cards, ours.out, theirs.out, others=others))
    # A longer hand has more to play, and is none the better for it.
    if ours.play > theirs.play and len(turn.kept) == len(other.kept):
        yield gain(20, Fact("keeps_play", None, cards, ours.play, theirs.play, others=others))


def about_the_next_player(at: Situation, turn: Turn, other: Turn) -> Iterator[Reason]:
    """Signs that the other discard would serve them, or that this one would not."""
    card, theirs, seat = turn.throw, other.throw, at.rivals[0]
    if not (card and theirs) or card == theirs or other.goes_out or _serves(at, turn):
        return
    if danger := _serves(at, other):
        yield danger
    if not _alike(at.next.threw + at.next.passed, theirs):
        if alike := _alike(at.next.threw[-RECENT:], card):
            yield Reason(0.6, Fact("threw", card, alike, seat=seat))
        elif alike := _alike(at.next.passed[-RECENT:], card):
            yield Reason(0.5, Fact("passed", card, alike, seat=seat))
    if JOKER not in (card, theirs):
        pairs, more = counts.unseen_pairs(at, card), counts.unseen_pairs(at, theirs)
        if pairs < more:
            yield Reason((more - pairs) / 25, Fact("safer", card, (theirs,), pairs, more))


def _closest(at: Situation) -> int:
    return min(at.rivals, key=at.view.counts.__getitem__)


def _only_played_by(at: Situation, turn: Turn, other: Turn) -> Cards:
    """Of the cards in hand now."""
    held = beyond(at.view.hand, played(other))
    cards = beyond(played(turn), played(other))
    if other.moves == (Draw("stock"),):  # after which the rest can be played too
        cards = next((c for c in map(cards_of, turn.plan.plays) if at.view.discard in c), ())
    return beyond(cards, beyond(cards, held))


def _is_idle(at: Situation, card: Card) -> bool:
    others = beyond(at.view.hand, (card,))
    fits = counts.fitted(at.rules, at.view.melds, card)
    return not fits and counts.is_lonely(at.rules, card, others)


def _holding(at: Situation, turn: Turn, meld: Cards) -> Reason:
    """What keeping a meld back stands to win, and to risk."""
    rules, risk = at.rules, hand_points(at.rules, meld)
    if rules.bonus == "whole_hand" and not (at.view.has_melded or turn.plan.plays):
        return Reason(5, Fact("hold_for_bonus", cards=meld, n=risk))
    opened = fitting(rules, (Meld(0, kind_of(rules, meld), meld),))
    denied = at.memory.live(mask_of(opened - fitting(rules, table_left(at, turn))))
    fact = Fact("hold" if denied else "hold_for_choice", cards=meld, n=risk, of=denied)
    return Reason(0.3 + denied / 8, fact)


def _alike(cards: list[Card], card: Card) -> Cards:
    alike = [each for each in cards if RANK.get(each) == RANK.get(card)]
    return (card,) if card in alike else tuple(alike[-1:])


def _serves(at: Situation, turn: Turn) -> Reason | None:
    card, seat = turn.throw, at.rivals[0]
    assert card is not None
    onto = counts.fitted(at.rules, table_left(at, turn), card)
    if onto and seat in at.melded and at.rules.take != "meld":
        return Reason(3, Fact("feeds", card, onto, seat=seat))
    took = (held for held in dict.fromkeys(at.next.holds) if held in at.next.took)
    if mates := tuple(held for held in took if held in partners(at.rules, card)):
        return Reason(2, Fact("wanted", card, mates, seat=seat))
    return None
