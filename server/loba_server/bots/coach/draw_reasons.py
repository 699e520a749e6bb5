"""What speaks for the stock against the discard, and the other way round."""

from collections.abc import Iterator

from loba_common.advice import Fact
from loba_common.cards import JOKER
from loba_common.moves import Swap, cards_of
from loba_server.bots.coach import counts
from loba_server.bots.coach.counts import Reason
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.card_bits import mask_of
from loba_server.bots.search.planner import Turn, plans


def against_the_discard(at: Situation, taking: Turn | None) -> Iterator[Reason]:
    rules, view, card = at.rules, at.view, at.view.discard
    if card is None:
        return
    meld = counts.meld_made(rules, view.hand, card)
    if not plans(rules, view):
        # There may be a meld, but one that leaves nothing to discard.
        no_meld = rules.take == "meld" and not meld
        yield Reason(100, Fact("only_to_meld" if no_meld else "only_to_play", card))
    elif not meld and not counts.fitted(rules, view.melds, card) and card != JOKER:
        if card in view.hand:
            yield Reason(1, Fact("twin_held", card))
        elif counts.is_lonely(rules, card, view.hand):
            yield Reason(1, Fact("lonely", card))
        else:
            yield Reason(1, Fact("no_meld_yet", card))
    if taking and (plays := taking.plan.plays) and not taking.goes_out:
        if rules.bonus == "whole_hand" and not view.has_melded:
            yield Reason(3, Fact("ends_bonus", cards=cards_of(plays[0])))
        for cards in map(cards_of, plays):
            if card != JOKER and card in cards and JOKER in cards:
                yield Reason(2, Fact("spends_joker", card, cards))
    elif taking and taking.throw and (more := at.points[card] - at.points[taking.throw]) > 0:
        yield Reason(more / 5, Fact("take_adds", card, (taking.throw,), more))


def about_the_stock(at: Situation, turn: Turn) -> Iterator[Reason]:
    outs, unseen = counts.outs(at, turn), at.memory.unseen_count
    if outs.bonus:
        yield Reason(1.5, Fact("stock_bonus", n=outs.bonus, of=unseen))
    elif outs.out:
        yield Reason(0.9, Fact("stock_out", n=outs.out, of=unseen))
    elif outs.play:
        yield Reason(0.9, Fact("stock", n=outs.play, of=unseen))


def for_the_discard(at: Situation, turn: Turn) -> Iterator[Reason]:
    rules, view, card = at.rules, at.view, at.view.discard
    assert card is not None
    play = next((play for play in turn.plan.plays if card in cards_of(play)), None)
    planned = cards_of(play) if play else ()
    meld = planned if planned[1:] else counts.meld_made(rules, view.hand, card)
    onto = counts.fitted(rules, view.melds, card)
    if isinstance(play, Swap) and play.meld < len(view.melds):
        yield Reason(9, Fact("frees_joker", card, view.melds[play.meld].cards))
    elif onto and (planned == (card,) or not meld):
        yield Reason(9, Fact("fits" if view.has_melded else "fits_later", card, onto))
    elif meld:
        yield Reason(9, Fact("makes", card, meld))
    elif card == JOKER:
        yield Reason(9, Fact("wild"))
    elif card not in view.hand and card in turn.kept:
        mates, needed = counts.waiting(rules, card, turn.kept)
        if live := at.memory.live(mask_of(needed)):
            yield Reason(live / 4, Fact("joins", card, mates, live))


def about_the_exchange(at: Situation, turn: Turn) -> Iterator[Reason]:
    card, thrown = at.view.discard, turn.throw
    if (
        card
        and thrown
        and not turn.plan.plays
        and (less := at.points[thrown] - at.points[card]) > 0
    ):
        yield Reason(less / 5, Fact("take_saves", card, (thrown,), less))
