"""Write CSV and JSON files a row at a time."""

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

_FORMULA_STARTS = ("=", "+", "-", "@")


@contextmanager
def csv_rows(path: Path, columns: tuple[str, ...]) -> Iterator[Callable[[dict[str, Any]], object]]:
    """Gives a function that adds a row."""
    # Without the byte order mark, Excel misreads every name that is not ASCII.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        yield lambda row: writer.writerow([_cell(row[column]) for column in columns])


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value


def text_file(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8")


@contextmanager
def json_list(file: TextIO, depth: int = 0) -> Iterator[Callable[[object], None]]:
    """Gives a function that adds an item, laid out as `json.dumps(indent=1)` would."""
    margin, empty = "\n" + " " * depth, True

    def add(item: object) -> None:
        nonlocal empty
        text = "\n" + json.dumps(item, ensure_ascii=False, indent=1)
        file.write(("[" if empty else ",") + text.replace("\n", margin + " "))
        empty = False

    yield add
    file.write("[]" if empty else margin + "]")


def iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
