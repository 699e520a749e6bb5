"""The score sheet as on paper: every total can be checked by adding up what is shown."""

from collections.abc import Sequence

from loba_client.model.sheets import Cell, Row
from loba_common.state import SheetRow
from loba_common.view import View
from loba_protocol.tables import Recap


class ScoreSheet:
    """Lasts for one game. A `state` has the sheet only between hands, so it is kept from then."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._hands: Sequence[SheetRow] = ()
        self._went_out: dict[int, int | None] = {}
        self._made_for: tuple[int, tuple[int, ...]] = 0, ()

    def recall(self, recap: Recap) -> None:
        self._hands = recap.sheet or self._hands
        self._went_out |= enumerate(recap.went_out, 1)
        self.rows = []

    def follow(self, view: View) -> None:
        if view.result:
            self._hands = view.sheet
            self._went_out[view.hand_no] = view.result.went_out
        elif self.rows and (view.hand_no, view.scores) == self._made_for:
            return
        self._made_for = view.hand_no, view.scores
        hands = self._hands if view.result else self._hands[: view.hand_no - 1]
        self.rows = sheet_rows(hands, self._went_out, view.scores)


def sheet_rows(
    hands: Sequence[SheetRow], went_out: dict[int, int | None], totals_now: Sequence[int]
) -> list[Row]:
    columns = [_column(hands, went_out, seat, now) for seat, now in enumerate(totals_now)]
    return [Row(n, cells) for n, cells in enumerate(zip(*columns, strict=True), 1)]


def _column(
    hands: Sequence[SheetRow], went_out: dict[int, int | None], seat: int, total_now: int
) -> list[Cell]:
    """From the last hand back: a hand's total less its points is what the player came to it on."""
    cells, goes_on_from = [], total_now
    for hand_no, hand in reversed(list(enumerate(hands, 1))):
        points = hand.points[seat] if seat < len(hand.points) else None
        if points is None:
            cells.append(Cell())
            continue
        total = hand.totals[seat]
        reentered_on = None if goes_on_from == total else goes_on_from
        cells.append(Cell(points, total, went_out.get(hand_no) == seat, reentered_on))
        goes_on_from = total - points
    cells.reverse()
    missed = next((n for n, cell in enumerate(cells) if cell.total is not None), len(cells))
    if missed:
        cells[missed - 1] = Cell(joined_on=goes_on_from)
    return cells
