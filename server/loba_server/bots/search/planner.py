"""Every set of cards that a hand can put on the table in one turn, and the plays that do it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from loba_common.cards import JOKER, RANK, SUIT, SUITS, Card, Cards, card_at, without
from loba_common.legality import after_play, may_leave, melds_after
from loba_common.melds import Meld, Seat, kind_of, laid_off, natural_of, span
from loba_common.moves import Discard, Draw, LayOff, Play, PutDown, Swap, TurnMove, cards_of
from loba_common.plays import lay_offs, legal_plays, melds_in, swaps
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.search.card_bits import ONE, OVERDRAWN, Bag, bag_of

Table: TypeAlias = tuple[Meld, ...]
Opening: TypeAlias = tuple[tuple[TurnMove, ...], Cards, Table]  # its moves, and what they leave
Ways: TypeAlias = dict[Bag, tuple[Play, ...]]  # by the cards played


class Plan(NamedTuple):
    """A turn up to its discard, and the cards that it leaves in hand."""

    steps: tuple[TurnMove, ...]
    hand: Cards

    @property
    def goes_out(self) -> bool:
        return len(self.hand) <= 1

    @property
    def plays(self) -> list[Play]:
        return [step for step in self.steps if isinstance(step, Play)]


class Turn(NamedTuple):
    """The rest of a turn, as far as it can be foreseen."""

    plan: Plan
    throw: Card | None = None

    @property
    def kept(self) -> Cards:
        return without(self.plan.hand, (self.throw,)) if self.throw else self.plan.hand

    @property
    def goes_out(self) -> bool:
        return not self.kept

    @property
    def moves(self) -> tuple[TurnMove, ...]:
        return (*self.plan.steps, Discard(self.throw)) if self.throw else self.plan.steps


def from_stock(view: View) -> Turn:
    return Turn(Plan((Draw("stock"),), view.hand))


def way_out(options: list[Plan]) -> Turn | None:
    """The first plan leaves the fewest cards, so it earns the bonus if any does."""
    if options and options[0].goes_out:
        return Turn(options[0], *options[0].hand)
    return None


def plans(rules: Rules, view: View) -> list[Plan]:
    """One plan for each hand that can be left, smallest first.

    Before the draw, these are the plans that take the discard.
    """
    found = hands_left(rules, view.turn, list(_openings(rules, view)))
    allowed = (plan for plan in found.values() if may_leave(rules, plan.hand))
    return sorted(allowed, key=lambda plan: len(plan.hand))


def hands_left(rules: Rules, seat: Seat, openings: list[Opening]) -> dict[Bag, Plan]:
    found: dict[Bag, Plan] = {}
    if rules.joker_swap == "yes":
        openings += [more for each in openings for more in _with_swaps(rules, seat, each)]
    for opening, hand, table in openings:
        has_melded = any(meld.owner == seat for meld in table)
        held = bag_of(hand)
        for played, plays in ways(rules, hand, table, has_melded).items():
            if held - played not in found:
                rest = without(hand, (card for play in plays for card in cards_of(play)))
                found[held - played] = Plan((*opening, *plays), rest)
    return found


def _openings(rules: Rules, view: View) -> Iterator[Opening]:
    if view.phase == "play":
        yield (), view.hand, view.melds
    elif rules.take == "free" and view.discard:
        yield (Draw("discard"),), (*view.hand, view.discard), view.melds
    else:
        for play in sorted(legal_plays(rules, view), key=lambda play: -len(cards_of(play))):
            yield (play,), *after_play(rules, view, play)


def _with_swaps(rules: Rules, seat: int, opening: Opening) -> Iterator[Opening]:
    """The opening followed by each set of swaps, after a first meld if that is still needed."""
    steps, hand, table = opening
    if any(meld.owner == seat for meld in table):
        for swap in swaps(table, hand):
            # One order is enough.
            if not steps or not isinstance(steps[-1], Swap) or steps[-1].meld <= swap.meld:
                held = (*without(hand, (swap.card,)), JOKER)
                yield (further := ((*steps, swap), held, melds_after(rules, table, seat, swap)))
                yield from _with_swaps(rules, seat, further)
    elif any(swaps(table, hand)):
        for _, first in _new_melds(rules, tuple(sorted(hand))):
            after = without(hand, first.cards), melds_after(rules, table, seat, first)
            yield from _with_swaps(rules, seat, ((*steps, first), *after))


def ways(rules: Rules, hand: Cards, table: Table, has_melded: bool) -> Ways:
    """Laying off on a meld of the same turn is left out: a longer meld does the same."""
    held = bag_of(hand)
    found: Ways = {0: ()}
    for meld, put_down in _new_melds(rules, tuple(sorted(hand))):
        for played, plays in list(found.items()):
            # Twins can make the same meld twice.
            while not (held - (played := played + meld)) & OVERDRAWN:
                plays = found.setdefault(played, (*plays, put_down))
    for index, on_table in enumerate(table):
        runs = chains(rules, on_table.cards, held)[1:]
        for played, plays in list(found.items()) if runs else ():
            for chain in runs if plays or has_melded else ():
                both = played + chain.cards
                if both not in found and not (held - both) & OVERDRAWN:
                    found[both] = (*plays, *(LayOff(index, s.card, s.end) for s in chain.steps))
    return found


@lru_cache(maxsize=64)
def _new_melds(rules: Rules, hand: Cards) -> list[tuple[Bag, PutDown]]:
    longest_first = sorted(melds_in(rules, hand), key=len, reverse=True)
    return list({bag_of(meld): PutDown(meld) for meld in longest_first}.items())


class Chain(NamedTuple):
    """Cards laid off one after another on one meld, and the meld that they leave."""

    cards: Bag
    steps: tuple[LayOff, ...]
    meld: Cards


def chains(rules: Rules, meld: Cards, held: Bag) -> list[Chain]:
    """The chains that some held cards make on a meld, starting with the empty one."""
    found = [Chain(0, (), meld)]
    reached = set()
    for cards, steps, so_far in found:
        for step, grown in growths(rules, so_far):
            more = cards + ONE[step.card]
            if (held - more) & OVERDRAWN:
                continue
            # The order of a pierna's cards makes no difference to what else fits.
            if (state := grown if step.end else more) not in reached:
                reached.add(state)
                found.append(Chain(more, (*steps, step), grown))
    return found


@lru_cache(maxsize=2048)
def growths(rules: Rules, cards: Cards) -> list[tuple[LayOff, Cards]]:
    """Each lay-off that a meld takes, and what it becomes."""
    meld = Meld(0, kind_of(rules, cards), cards)
    natural = natural_of(cards)
    if meld.kind == "pierna":
        nearby = [*(card_at(RANK[natural], suit) for suit in SUITS), JOKER]
    else:
        low, *_, high = span(cards)
        nearby = [card_at(at, SUIT[natural]) for at in (low - 1, low, high, high + 1)]
        nearby = [card for card in (*nearby, JOKER) if card == JOKER or card not in cards]
    return [
        (step, laid_off(rules, meld, card, step.end))
        for card in dict.fromkeys(nearby)
        for step in lay_offs(rules, (meld,), card)
    ]


def fitting(rules: Rules, table: Table) -> set[Card]:
    """The cards that can be laid off somewhere."""
    return {step.card for meld in table for step, _ in growths(rules, meld.cards)}


def table_after(rules: Rules, view: View, plan: Plan) -> Table:
    table = view.melds
    for play in plan.plays:
        table = melds_after(rules, table, view.turn, play)
    return table
