"""What a player with a perfect memory would know of the hand so far."""

from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from loba_client.model.session.narration import Entry
from loba_common import events as ev
from loba_common.cards import Card, Cards


class MemoryAids(Struct, frozen=True):
    taken: dict[int, Cards]  # from the discard pile, by seat, oldest first
    under_the_top: Cards  # the rest of the discard pile, newest first


def memory_aids(events: Iterable[ev.Event]) -> MemoryAids:
    taken: dict[int, Cards] = {}
    pile: list[Card] = []
    for event in events:
        match event:
            case ev.Dealt() | ev.Discarded() | ev.Flipped():
                pile.append(event.card)
            case ev.Took():
                taken[event.seat] = (*taken.get(event.seat, ()), event.card)
                del pile[-1:]
            case ev.Undid() if event.returned:
                taken[event.seat] = taken.get(event.seat, ())[:-1]
                pile.append(event.returned)
            case ev.Restocked():
                del pile[:-1]
    return MemoryAids(taken, tuple(reversed(pile[:-1])))


def forget_moves(log: deque[Entry], keep: int) -> None:
    """Without memory aids, the log must not be one either. Talk and news stay."""
    kept = []
    while log:
        entry = log.pop()
        keep -= entry.kind == "move"
        if entry.kind != "move" or keep >= 0:
            kept.append(entry)
    log.extendleft(kept)
