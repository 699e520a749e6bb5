"""Write the export a row at a time: each table as a CSV file, as JSON and as a sheet."""

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from itertools import count
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

Row: TypeAlias = dict[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@")
_COLUMN_CHARS = 17  # or a spreadsheet shows a time as ####


class Files:
    def __init__(self, out: Path, workbook: Workbook) -> None:
        self.paths: list[Path] = []
        self._out, self._workbook = out, workbook
        self._bold = workbook.add_format({"bold": True})
        # These two built-in formats follow the reader's own way of writing dates.
        self._day, self._time = (workbook.add_format({"num_format": n}) for n in (14, 22))

    @contextmanager
    def table(self, name: str, columns: tuple[str, ...]) -> Iterator[Callable[[Row], None]]:
        """Gives a function that adds a row to the CSV file and to the sheet."""
        sheet, numbers = self._workbook.add_worksheet(name), count(1)
        sheet.set_column(0, len(columns) - 1, _COLUMN_CHARS)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, columns, self._bold)

        def add(row: Row) -> None:
            values, number = [row[column] for column in columns], next(numbers)
            writer.writerow(map(_csv_cell, values))
            for column, value in enumerate(values):
                self._write_cell(sheet, number, column, value)

        # Without the byte order mark, Excel misreads every name that is not ASCII.
        with self._path(f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            (writer := csv.writer(file)).writerow(columns)
            yield add
        sheet.autofilter(0, 0, next(numbers) - 1, len(columns) - 1)

    @contextmanager
    def json(self, name: str) -> Iterator[TextIO]:
        with self._path(f"{name}.json").open("w", encoding="utf-8") as file:
            yield file
            file.write("\n")

    def _path(self, name: str) -> Path:
        self.paths.append(path := self._out / name)
        return path

    def _write_cell(self, sheet: Worksheet, row: int, column: int, value: object) -> None:
        if isinstance(value, datetime):  # a sheet knows no time zones
            sheet.write_datetime(row, column, value.astimezone().replace(tzinfo=None), self._time)
        elif isinstance(value, date):
            sheet.write_datetime(row, column, datetime.combine(value, time()), self._day)
        elif not isinstance(value, str):
            sheet.write(row, column, int(value) if isinstance(value, bool) else value)
        elif value.startswith("<r>"):  # which the library would take for its own markup
            sheet.write_rich_string(row, column, value[0], value[1], value[2:])
        else:
            sheet.write_string(row, column, value)


@contextmanager
def files_in(out: Path) -> Iterator[Files]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with Workbook(path := out / "loba.xlsx", {"constant_memory": True}) as workbook:
            files = Files(out, workbook)
            files.paths.append(path)
            yield files
    except FileCreateError as error:
        raise error.args[0] from None


def _csv_cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    if isinstance(value, date):
        return value.isoformat()
    return int(value) if isinstance(value, bool) else value


@contextmanager
def json_list(file: TextIO, depth: int = 0) -> Iterator[Callable[[object], None]]:
    """Gives a function that adds an item, laid out as `json.dumps(indent=1)` would."""
    margin, empty = "\n" + " " * depth, True

    def add(item: object) -> None:
        nonlocal empty
        text = "\n" + json.dumps(item, ensure_ascii=False, indent=1, default=_csv_cell)
        file.write(("[" if empty else ",") + text.replace("\n", margin + " "))
        empty = False

    yield add
    file.write("[]" if empty else margin + "]")


def moment(seconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
