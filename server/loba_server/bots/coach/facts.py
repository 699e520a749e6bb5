"""What a player can check, on the table or in the hand's history, that speaks for a turn.

The network gives no reasons. Each function here yields facts, the most telling first.
"""

from collections.abc import Iterator

from loba_common.advice import Fact
from loba_common.cards import JOKER, RANK, SUIT, Card, Cards, without
from loba_common.melds import Meld, kind_of
from loba_common.moves import Swap, cards_of
from loba_common.plays import lay_offs, melds_in
from loba_common.rules import Rules
from loba_common.scoring import card_points, hand_points
from loba_server.bots.network.features import RECENT, Situation
from loba_server.bots.search.card_bits import ANY_CARD, ONE, mask_of
from loba_server.bots.search.endings import earns_bonus
from loba_server.bots.search.outlook import Prospect, exact_prospects
from loba_server.bots.search.pairs import partners
from loba_server.bots.search.planner import Table, Turn, fitting, plans, table_after, way_out


def about_going_out(at: Situation, turn: Turn) -> Iterator[Fact]:
    """That the turn goes out, or what it waits for if it could have."""
    if turn.goes_out:
        bonus = earns_bonus(at.rules, at.view, at.memory, by_play=not turn.throw)
        yield Fact("out_bonus" if bonus else "out")
    elif way_out(plans(at.rules, at.view)):
        outs = _outs_to_end(at, turn) if at.rules.bonus == "last_card" else 0
        yield Fact("wait_for_bonus" if outs else "play_on", n=outs)


def about_the_score(at: Situation) -> Fact:
    """For a turn that is better for the game than it is for the hand."""
    scores = at.view.scores
    leader = min(at.rivals, key=scores.__getitem__)
    return Fact("score", n=scores[at.view.turn], of=scores[leader], seat=leader)


def for_the_stock(at: Situation, turn: Turn, taking: Turn | None) -> Iterator[Fact]:
    rules, view, card = at.rules, at.view, at.view.discard
    if card is None:
        return
    if not plans(rules, view):
        # There may be a meld, but one that leaves nothing to discard.
        no_meld = rules.take == "meld" and not _melds_made(rules, view.hand, card)
        yield Fact("only_to_meld" if no_meld else "only_to_play", card)
        return
    if taking and taking.plan.plays and rules.bonus == "whole_hand" and not view.has_melded:
        yield Fact("take_ends_bonus", card)
    elif not _melds_made(rules, view.hand, card) and not _fitted(at, view.melds, card):
        if card in view.hand:
            yield Fact("twin_held", card)
        elif card != JOKER:
            yield Fact("lonely" if _is_lonely(rules, card, view.hand) else "no_meld_yet", card)
    if outs := _outs_to_play(at, turn):
        yield Fact("stock", n=outs, of=at.memory.unseen_count)


def for_the_take(at: Situation, turn: Turn) -> Iterator[Fact]:
    rules, view, card = at.rules, at.view, at.view.discard
    assert card is not None
    planned = [cards_of(play) for play in turn.plan.plays if card in cards_of(play)]
    melds = [cards for cards in planned if cards[1:]] or _melds_made(rules, view.hand, card)
    onto = _fitted(at, view.melds, card)
    if swap := next(_swaps(at, turn, card), None):
        yield swap
    elif onto and (planned == [(card,)] or not melds):
        yield Fact("fits" if view.has_melded else "fits_later", card, onto)
    elif melds:
        yield Fact("makes", card, max(melds, key=len))
    elif card == JOKER:
        yield Fact("joker", n=_outs_to_play(at, turn))
    elif card not in view.hand and card in turn.kept:
        mates, needed = _waiting(rules, card, turn.kept)
        if live := at.memory.live(mask_of(needed)):
            yield Fact("waits", card, mates, live)
    if turn.throw and not planned:
        yield from _dearer(at, turn.throw, card)


def for_the_plays(at: Situation, turn: Turn) -> Iterator[Fact]:
    rules, plays = at.rules, turn.plan.plays
    closest = min(at.rivals, key=at.view.counts.__getitem__)
    race = {"of": at.view.counts[closest], "seat": closest}
    yield from _swaps(at, turn)
    gained = sum(rules.joker_points for play in plays if isinstance(play, Swap))
    points = hand_points(rules, (card for play in plays for card in cards_of(play))) - gained
    if points > 0:
        yield Fact("sheds", None, (), points, **race)
    elif plays:
        yield Fact("shortens", None, (), len(turn.kept), **race)
    if plays and not at.view.has_melded:
        fits = fitting(rules, table_after(rules, at.view, turn.plan))
        yield Fact("opens", n=at.memory.live(mask_of(fits)))


def for_holding(at: Situation, turn: Turn) -> Iterator[Fact]:
    """What keeping a play back stands to win, and to risk."""
    rules, table = at.rules, table_after(at.rules, at.view, turn.plan)
    has_melded = at.view.has_melded or bool(turn.plan.plays)
    if melds := melds_in(rules, turn.kept):
        meld = max(melds, key=len)
        risk = hand_points(rules, meld)
        if rules.bonus == "whole_hand" and not has_melded:
            yield Fact("hold_for_bonus", cards=meld, n=risk)
        else:
            opened = fitting(rules, (Meld(0, kind_of(rules, meld), meld),)) - fitting(rules, table)
            denied = at.memory.live(mask_of(opened))
            yield Fact("hold" if denied else "hold_for_choice", cards=meld, n=risk, of=denied)
    elif has_melded and (held := [card for card in turn.kept if _fitted(at, table, card)]):
        yield Fact("hold_card", held[0], n=card_points(rules, held[0]))


def for_the_throw(at: Situation, turn: Turn, other: Turn | None) -> Iterator[Fact]:
    """How little the hand needs the card."""
    rules, card, kept = at.rules, turn.throw, turn.kept
    assert card is not None
    rival = other.throw if other and other.throw != card and other.throw in kept else None
    table = table_after(rules, at.view, turn.plan)
    if card in kept:
        yield Fact("twin", card)
    elif (at.view.has_melded or turn.plan.plays) and _fitted(at, table, card):
        yield Fact("instead", card, kept)
    elif melds := _melds_made(rules, kept, card):
        spare = [rest for rest in melds_in(rules, kept) if any({*rest} & {*m} for m in melds)]
        if spare:
            yield Fact("spare", card, max(spare, key=len))
    elif _is_lonely(rules, card, kept):
        points = card_points(rules, card)
        yield Fact("lonely_dear" if points else "lonely", card, n=points)
        return
    else:
        mates, needed = _waiting(rules, card, (*kept, card))
        live = at.memory.live(mask_of(needed))
        theirs = _waiting(rules, rival, (*kept, card))[1] if rival else ()
        if not live:
            yield Fact("dead" if needed else "far", card, needed)
        elif rival and (more := at.memory.live(mask_of(theirs))) > live:
            yield Fact("fewer", card, (rival,), live, more)
        else:
            # Its chances are no worse, so they come last.
            yield from _dearer(at, card, rival)
            yield Fact("waits", card, mates, live)
            return
    yield from _dearer(at, card, rival)


def about_the_next_player(at: Situation, turn: Turn, other: Turn | None) -> Iterator[Fact]:
    """Signs that the other throw would serve them, or that this one would not."""
    card, seat, seen = turn.throw, at.rivals[0], at.next
    assert card is not None
    if _serves(at, card, table_after(at.rules, at.view, turn.plan)):
        return
    if other and other.throw and other.kept and (danger := _serves(at, other.throw, at.view.melds)):
        yield danger
    for kind, cards in (("threw", seen.threw), ("passed", seen.passed)):
        if alike := [each for each in cards[-RECENT:] if RANK.get(each) == RANK.get(card)]:
            yield Fact(kind, cards=(card if card in alike else alike[-1],), seat=seat)
            return
    if took := [each for each in seen.holds if each in seen.took and each not in (JOKER, card)]:
        yield Fact("took_other", card, tuple(took[-2:]), seat=seat)


def against_the_throw(at: Situation, turn: Turn, other: Turn) -> Iterator[Fact]:
    """What the hand would lose with the other turn's card."""
    rules, card = at.rules, other.throw
    if card is None or card == turn.throw or card in other.kept:
        return
    if melds := _melds_made(rules, other.kept, card):
        yield Fact("breaks", card, max(melds, key=len))
    elif at.view.has_melded and (onto := _fitted(at, at.view.melds, card)):
        yield Fact("fits", card, onto)


def about_the_next_draw(at: Situation, turn: Turn, other: Turn) -> Iterator[Fact]:
    if not (turn.throw and other.throw) or other.goes_out:
        return
    if (ours := _outs_to_end(at, turn)) > (theirs := _outs_to_end(at, other)):
        yield Fact("bonus_next" if at.rules.bonus == "last_card" else "out_next", n=ours, of=theirs)
    elif (ours := _outs_to_play(at, turn)) > (theirs := _outs_to_play(at, other)):
        yield Fact("play_next", n=ours, of=theirs)


def _swaps(at: Situation, turn: Turn, card: Card | None = None) -> Iterator[Fact]:
    for play in turn.plan.plays:
        if isinstance(play, Swap) and card in (None, play.card) and play.meld < len(at.view.melds):
            yield Fact("frees_joker", play.card, at.view.melds[play.meld].cards)


def _dearer(at: Situation, card: Card, other: Card | None) -> Iterator[Fact]:
    if other and at.points[card] > at.points[other]:
        yield Fact("dearer", card, (other,), at.points[card], at.points[other])


def _serves(at: Situation, card: Card, table: Table) -> Fact | None:
    seat, onto = at.rivals[0], _fitted(at, table, card)
    if onto and seat in at.melded and at.rules.take != "meld":
        return Fact("feeds", card, onto, seat=seat)
    took = (held for held in dict.fromkeys(at.next.holds) if held in at.next.took)
    if mates := tuple(held for held in took if held in partners(at.rules, card)):
        return Fact("wanted", card, mates, seat=seat)
    return None


def _fitted(at: Situation, table: Table, card: Card) -> Cards:
    """A meld that the card can be laid off on."""
    return next((table[spot.meld].cards for spot in lay_offs(at.rules, table, card)), ())


def _is_lonely(rules: Rules, card: Card, hand: Cards) -> bool:
    return JOKER not in (card, *hand) and partners(rules, card).isdisjoint(hand)


def _melds_made(rules: Rules, hand: Cards, card: Card) -> list[Cards]:
    """Those that need this copy of the card: a twin in the hand may make the others."""
    melds = melds_in(rules, (*hand, card))
    return [meld for meld in melds if meld.count(card) > hand.count(card)]


def _waiting(rules: Rules, card: Card, hand: Cards) -> tuple[Cards, Cards]:
    """For a held card that is in no meld: its company, and the cards that would make one."""

    def is_near(other: Card) -> bool:
        return JOKER in (card, other) or RANK[other] == RANK[card] or SUIT[other] == SUIT[card]

    near = tuple(filter(is_near, hand))
    mates: set[Card] = set()
    needed = []
    for draw in filter(is_near, ONE):
        if melds := [meld for meld in _melds_made(rules, near, draw) if card in meld]:
            needed.append(draw)
            mates.update(without(min(melds, key=len), (draw,)))
    return tuple(each for each in ONE if each in mates - {card}), tuple(needed)


def _prospects(at: Situation, turn: Turn) -> list[Prospect]:
    return exact_prospects(at.rules, at.view, turn.kept, table_after(at.rules, at.view, turn.plan))


def _outs_to_play(at: Situation, turn: Turn) -> int:
    """The unseen cards that would let more be played in the next turn than can be anyway."""
    outs = 0
    for prospect in _prospects(at, turn):
        if prospect.outs == ANY_CARD:
            break
        outs |= prospect.outs
    return at.memory.live(outs)


def _outs_to_end(at: Situation, turn: Turn) -> int:
    """Those that would end the hand in the next turn: by a play, where that earns the bonus."""
    outs, enough = 0, len(turn.kept) + (at.rules.bonus == "last_card")
    for prospect in _prospects(at, turn):
        outs |= prospect.outs if prospect.shed >= enough else 0
    return at.memory.live(outs)
