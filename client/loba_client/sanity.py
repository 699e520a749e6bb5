"""Whether well-formed messages also fit together, so that screens can trust what they draw."""

from collections.abc import Iterable, Sized

from loba_common.events import Event
from loba_common.melds import kind_of
from loba_common.refusal import Refusal
from loba_common.rules import HAND_SIZE, MAX_SEATS
from loba_common.view import View
from loba_protocol.messages import TableInfo


def check_view(table: TableInfo | None, view: View) -> TableInfo:
    if table is None or not _fits(table, view):
        raise Refusal("bad_field", field="state")
    check_events(table, view.events)
    return table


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
        view.winner,
        result.went_out if result else None,
        *view.waiting,
    )
    return (
        all(len(column) == seats for column in by_seat)
        and all((seat or 0) < seats for seat in named)
        and view.seat == table.you
        and len(view.hand) <= HAND_SIZE + 1
        and len(view.melds) <= MAX_SEATS * HAND_SIZE
        and all(kind_of(table.rules, meld.cards) == meld.kind for meld in view.melds)
        and (result is None) == (view.phase in ("draw", "play"))
        and (view.winner is None) == (view.phase != "game_over")
    )
