"""A score sheet, ready to be shown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from loba_client.texts import Phrase, Words


class Cell(Struct, frozen=True):
    """One player in one hand."""

    points: int | None = None  # None, like `total`, for a hand that they did not play
    total: int | None = None
    went_out: bool = False
    reentered_on: int | None = None  # `total` is struck out, and this takes its place
    joined_on: int | None = None  # they sat down after this hand, on this total


class Row(Struct, frozen=True):
    hand_no: int
    cells: tuple[Cell, ...]  # by seat


class Sheet(NamedTuple):
    names: Sequence[Words]
    rows: Sequence[Row]
    totals: Sequence[int]
    correctable: bool = False  # a number leads to the action `correct:HAND:SEAT`
    you: int | None = None

    @property
    def headings(self) -> list[Words]:
        return [Phrase("tag.you") if at == self.you else n for at, n in enumerate(self.names)]

    def in_words(self) -> list[Phrase]:
        """A hand to a line."""
        lines = [Phrase("sheet.row", n=row.hand_no, cells=[*self._told(row)]) for row in self.rows]
        return lines or [Phrase("sheet.empty")]

    def _told(self, row: Row) -> Iterator[Phrase]:
        for name, cell in zip(self.names, row.cells, strict=False):
            if cell.joined_on is not None:
                yield Phrase("sheet.joined", name=name, total=cell.joined_on)
            elif cell.total is not None:
                key = "sheet.went_out" if cell.went_out else "sheet.adds"
                entry = Phrase(key, name=name, n=cell.points, total=cell.total)
                back = cell.reentered_on
                yield entry if back is None else Phrase("sheet.reentered", entry=entry, total=back)
