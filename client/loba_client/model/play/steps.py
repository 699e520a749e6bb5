"""A turn as a player would tell it, and where on the table each step happens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from loba_client.model.play.hand import Slot
from loba_common.cards import Card, Cards
from loba_common.moves import Discard, Draw, LayOff, Move, MoveTop, Play, PutDown, cards_of


class Step(NamedTuple):
    kind: str
    cards: Cards = ()
    meld: int | None = None  # that it adds to


class Marks(NamedTuple):
    """Steps with their numbers, by the card in hand, the meld or the pile that each is about."""

    cards: dict[Slot, tuple[int, Step]]
    places: dict[int | str, int]


def steps_of(moves: Iterable[Move], discard: Card | None) -> list[Step]:
    """Taking is a step of its own, and cards that go to one meld in a row are one step."""
    steps: list[Step] = []
    for step in (step for move in moves for step in _parts(move, discard)):
        if step.kind == "lay_off" and steps and steps[-1]._replace(cards=step.cards) == step:
            step = step._replace(cards=steps.pop().cards + step.cards)
        steps.append(step)
    return steps


def marks_of(steps: Sequence[Step], slots: Sequence[Slot]) -> Marks:
    marks, taken = Marks({}, {}), list[Card]()
    for number, step in enumerate(steps, 1):
        if step.meld is not None or step.kind in ("stock", "take"):
            marks.places.setdefault(step.kind if step.meld is None else step.meld, number)
        for card in step.cards:
            free = (slot for slot in slots if slot.card == card and slot not in marks.cards)
            if step.kind == "take":
                taken.append(card)
            elif card in taken:
                taken.remove(card)
            elif slot := next(free, None):
                marks.cards[slot] = number, step
    return marks


def _parts(move: Move, discard: Card | None) -> Iterator[Step]:
    if move == Draw("discard") or (isinstance(move, Play) and move.take):
        yield Step("take", (discard,) if discard else ())
    match move:
        case Draw():
            yield from [Step("stock")] if move.source == "stock" else []
        case MoveTop():
            yield Step("turn_up" if move.to == "discard" else "bury")
        case Discard():
            yield Step("discard", (move.card,))
        case PutDown():
            yield Step("meld", move.cards)
        case _ if isinstance(move, Play):
            yield Step("lay_off" if isinstance(move, LayOff) else "swap", cards_of(move), move.meld)
        case _:
            yield Step(str(move.__struct_config__.tag))
