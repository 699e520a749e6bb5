"""Whether well-formed messages also fit together, so that screens can trust what they draw."""

from collections.abc import Iterable, Sized
from functools import lru_cache

from msgspec.structs import replace

from loba_common.cards import card_at
from loba_common.events import Event
from loba_common.melds import MAX_ESCALERA, Meld, kind_of, places
from loba_common.refusal import Refusal
from loba_common.rules import HAND_SIZE, MAX_SEATS, Rules
from loba_common.view import View
from loba_protocol.messages import Recap, TableInfo

MOST_CARDS_IN_HAND = 24  # room for rules of a later release


def as_understood(rules: Rules, view: View) -> View:
    """The view, with a meld that takes nothing in place of each that our rules do not allow."""
    if all(_is_allowed(rules, meld) for meld in view.melds):
        return view
    full = tuple(card_at(place, "s") for place in places(rules)[:MAX_ESCALERA])
    melds = (m if _is_allowed(rules, m) else Meld(m.owner, "escalera", full) for m in view.melds)
    return replace(view, melds=tuple(melds))


@lru_cache(maxsize=512)
def _is_allowed(rules: Rules, meld: Meld) -> bool:
    try:
        return kind_of(rules, meld.cards) == meld.kind
    except Refusal:
        return False


def check_view(table: TableInfo | None, view: View) -> TableInfo:
    if table is None or not _fits(table, view):
        raise Refusal("bad_field", field="state")
    check_events(table, view.events)
    return table


def check_recap(table: TableInfo, recap: Recap) -> None:
    check_events(table, recap.events)
    if any(len(row.points) != len(row.totals) for row in recap.sheet):
        raise Refusal("bad_field", field="recap")


def check_events(table: TableInfo, events: Iterable[Event]) -> None:
    if any(getattr(event, "seat", 0) >= len(table.players) for event in events):
        raise Refusal("bad_field", field="events")


def _fits(table: TableInfo, view: View) -> bool:
    seats, result = len(table.players), view.result
    by_seat: list[Sized] = [view.counts, view.scores, view.out, view.reentries or view.counts]
    by_seat += [column for row in view.sheet for column in (row.points, row.totals)]
    by_seat += [result.hands, result.points] if result else []
    named = (
        view.turn,
        view.dealer,
        *view.winners,
        result.went_out if result else None,
        *view.waiting,
    )
    return (
        all(len(column) == seats for column in by_seat)
        and all((seat or 0) < seats for seat in named)
        and view.seat == table.you
        and len(view.hand) <= MOST_CARDS_IN_HAND
        and len(view.melds) <= MAX_SEATS * HAND_SIZE
        and (result is None) == (view.phase in ("draw", "play"))
        and (view.winner is None) == (view.phase != "game_over")
    )
