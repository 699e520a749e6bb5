"""`loba-server export`: the club's book as a workbook, and as CSV and JSON."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import TypeAlias

from msgspec import structs, to_builtins

from loba_protocol.club import Rating, Standing
from loba_server.club.debts import debts_of
from loba_server.club.evenings import dates_of_evenings
from loba_server.club.export_files import Files, Row, files_in, json_list, moment
from loba_server.club.ladder import Ladder
from loba_server.club.ratings import rate_all
from loba_server.club.results import FinishedGame, Finisher, finished_games
from loba_server.club.standings import ALL_TIME, standings_of
from loba_server.config import HostError
from loba_server.storage.opening import open_for_reading

Nights: TypeAlias = dict[int, date]  # by evening

_STANDING = (*Standing.__struct_fields__, "points_a_hand")
_FINISHER = tuple(field for field in Finisher.__struct_fields__ if field != "person")
_GAME = ("game", "ended", "evening", "preset", "pot", *_FINISHER, "night", "season", "written")
_OWED = ("payer", "payee", "chips")
_DEBT = ("evening", "since", *_OWED, "status", "paid_at", "night")


def export(data: Path, out: Path, *more: Callable[[Connection, Files, Nights], None]) -> list[Path]:
    """Only one game or one evening is in memory at a time. Each of `more` adds its files."""
    with open_for_reading(data) as db:
        nights = dates_of_evenings(db)
        try:
            with files_in(out) as files:
                for write in (_standings, _seasons, _games, _all_debts, *more, _ratings):
                    write(db, files, nights)
        except OSError as error:
            where = error.filename or out
            raise HostError(f"Cannot write {where}: {error.strerror}. Try another --out.") from None
    return files.paths


def _standings(db: Connection, files: Files, nights: Nights) -> None:
    columns = "evening", *_STANDING, "night"
    with files.table("standings", columns) as add_row, files.json("standings") as file:
        file.write('{\n "all_time": ')
        with json_list(file, depth=1) as add:
            for row in map(_standing, standings_of(db, ALL_TIME)):
                add_row({"evening": "all", "night": None} | row)
                add(row)
        file.write(',\n "evenings": ')
        with json_list(file, depth=1) as add:
            for evening, night in nights.items():
                rows = list(map(_standing, standings_of(db, evening)))
                for row in rows:
                    add_row({"evening": evening, "night": night} | row)
                owed = [{key: debt[key] for key in _OWED} for debt in _debts(db, evening, night)]
                add({"evening": evening, "night": night, "standings": rows, "debts": owed})
        file.write("\n}")


def _seasons(db: Connection, files: Files, nights: Nights) -> None:
    query = """SELECT id, name, closed, min(evening), max(evening) FROM seasons
    JOIN results ON season = id GROUP BY id"""
    columns = "season", "season_name", "first_night", "last_night", "closed"
    with (
        files.table("seasons", (*columns, "place", *_STANDING)) as add_row,
        files.json("seasons") as file,
        json_list(file) as add,
    ):
        for number, name, closed, first, last in db.execute(query):
            values = number, name, nights[first], nights[last], bool(closed)
            season = dict(zip(columns, values, strict=True))
            people = enumerate(standings_of(db, -number, bots=False), 1)
            rows = [{"place": place} | _standing(each) for place, each in people]
            for row in rows:
                add_row(season | row)
            add(season | {"standings": rows})


def _games(db: Connection, files: Files, nights: Nights) -> None:
    with (
        files.table("games", _GAME) as add_row,
        files.json("games") as file,
        json_list(file) as add,
    ):
        for finished in finished_games(db, order="ASC"):
            add(game := _game(finished, nights[finished.evening]))
            for player in game["players"]:
                add_row(game | player)


def _all_debts(db: Connection, files: Files, nights: Nights) -> None:
    with (
        files.table("debts", _DEBT) as add_row,
        files.json("debts") as file,
        json_list(file) as add,
    ):
        for evening, night in nights.items():
            for debt in _debts(db, evening, night):
                add_row(debt)
                add(debt)


def _ratings(db: Connection, files: Files, nights: Nights) -> None:
    rate_all(db, ladder := Ladder())
    columns, latest = (*Rating.__struct_fields__, "night"), max(nights.values(), default=None)
    with (
        files.table("ratings", columns) as add_row,
        files.json("ratings") as file,
        json_list(file) as add,
    ):
        for rating in ladder.ratings():
            add(row := structs.asdict(rating) | {"night": latest})
            add_row(row)


def _debts(db: Connection, evening: int, night: date) -> Iterator[Row]:
    for debt, paid in debts_of(db, evening):
        times = {"since": moment(debt.since), "paid_at": moment(paid), "night": night}
        status = "unknown" if paid is None else "paid" if paid else "unpaid"
        row = structs.asdict(debt) | times | {"status": status}
        yield {column: row[column] for column in _DEBT}


def _standing(row: Standing) -> Row:
    return structs.asdict(row) | {"points_a_hand": round(row.points_a_hand, 2)}


def _game(finished: FinishedGame, night: date) -> Row:
    outcome = to_builtins(finished.outcome)
    players = [{field: getattr(each, field) for field in _FINISHER} for each in finished.players]
    return {
        "game": finished.game,
        "ended": moment(finished.ended),
        "evening": finished.evening,
        "night": night,
        "season": finished.season or None,
        **{field: outcome[field] for field in ("preset", "rules", "pot")},
        "players": players,
        **outcome,
    }
