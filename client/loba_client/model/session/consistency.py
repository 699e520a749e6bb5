"""Whether well-formed messages also fit together, so that screens can trust what they draw."""

from collections.abc import Iterable, Sized
from functools import lru_cache

from loba_common.events import Event
from loba_common.melds import Meld, kind_of
from loba_common.refusal import Refusal
from loba_common.rules import HAND_SIZE, MAX_SEATS, Rules
from loba_common.view import View
from loba_protocol.tables import Recap, TableInfo

MOST_CARDS_IN_HAND = HAND_SIZE + 1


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
        and all(_is_allowed(table.rules, meld) for meld in view.melds)
        and (result is None) == (view.phase in ("draw", "play"))
        and (view.winner is None) == (view.phase != "game_over")
    )
