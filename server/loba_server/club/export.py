"""`loba-server export`: the standings and the finished games, as CSV and JSON."""

from collections.abc import Callable, Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from msgspec import structs, to_builtins

from loba_protocol.club import Rating, Standing
from loba_server.club.debts import debts_of
from loba_server.club.export_files import csv_rows, iso_time, json_list, text_file
from loba_server.club.ladder import Ladder
from loba_server.club.ratings import rate_all
from loba_server.club.results import FinishedGame, Finisher, finished_games
from loba_server.club.standings import ALL_TIME, standings_of
from loba_server.config import HostError
from loba_server.storage.opening import open_for_reading

_STANDING_COLUMNS = ("evening", *Standing.__struct_fields__, "points_a_hand")
_FINISHER = tuple(field for field in Finisher.__struct_fields__ if field != "person")
_GAME_COLUMNS = ("game", "ended", "evening", "preset", "pot", *_FINISHER)
_DEBT = ("payer", "payee", "chips")
_DEBT_COLUMNS = ("evening", "since", *_DEBT, "status", "paid_at")
_EVENINGS = "SELECT DISTINCT evening FROM results ORDER BY evening"


def export(data: Path, out: Path, *more: Callable[[Connection, Path], list[Path]]) -> list[Path]:
    """Only one game or one evening is in memory at a time. Each of `more` adds its files."""
    paths = [out / f"{what}.{kind}" for kind in ("csv", "json") for what in ("standings", "games")]
    standings_csv, games_csv, standings_json, games_json = paths
    with open_for_reading(data) as db:
        try:
            out.mkdir(parents=True, exist_ok=True)
            _write_standings(db, standings_csv, standings_json)
            _write_games(db, games_csv, games_json)
            paths += [out / "debts.csv", out / "debts.json"]
            _write_debts(db, *paths[-2:])
            paths += [path for write in (*more, _write_ratings) for path in write(db, out)]
        except OSError as error:
            where = error.filename or out
            raise HostError(f"Cannot write {where}: {error.strerror}. Try another --out.") from None
    return paths


def _write_standings(db: Connection, csv_path: Path, json_path: Path) -> None:
    with csv_rows(csv_path, _STANDING_COLUMNS) as add_row, text_file(json_path) as file:
        file.write('{\n "all_time": ')
        with json_list(file, depth=1) as add:
            for row in map(_standing, standings_of(db, ALL_TIME)):
                add_row({"evening": "all"} | row)
                add(row)
        file.write(',\n "evenings": ')
        with json_list(file, depth=1) as add:
            for (evening,) in db.execute(_EVENINGS):
                rows = list(map(_standing, standings_of(db, evening)))
                for row in rows:
                    add_row({"evening": evening} | row)
                owed = [{key: debt[key] for key in _DEBT} for debt in _debts(db, evening)]
                add({"evening": evening, "standings": rows, "debts": owed})
        file.write("\n}\n")


def _write_games(db: Connection, csv_path: Path, json_path: Path) -> None:
    with csv_rows(csv_path, _GAME_COLUMNS) as add_row, text_file(json_path) as file:
        with json_list(file) as add:
            for game in map(_game, finished_games(db, order="ASC")):
                for player in game["players"]:
                    add_row(game | player)
                add(game)
        file.write("\n")


def _write_debts(db: Connection, csv_path: Path, json_path: Path) -> None:
    with csv_rows(csv_path, _DEBT_COLUMNS) as add_row, text_file(json_path) as file:
        with json_list(file) as add:
            for (evening,) in db.execute(_EVENINGS):
                for debt in _debts(db, evening):
                    add_row(debt)
                    add(debt)
        file.write("\n")


def _debts(db: Connection, evening: int) -> Iterator[dict[str, Any]]:
    for debt, paid in debts_of(db, evening):
        times = {"since": iso_time(debt.since), "paid_at": iso_time(paid) if paid else None}
        status = "unknown" if paid is None else "paid" if paid else "unpaid"
        row = structs.asdict(debt) | times | {"status": status}
        yield {column: row[column] for column in _DEBT_COLUMNS}


def _standing(row: Standing) -> dict[str, Any]:
    return structs.asdict(row) | {"points_a_hand": round(row.points_a_hand, 2)}


def _game(finished: FinishedGame) -> dict[str, Any]:
    outcome = to_builtins(finished.outcome)
    players = [{field: getattr(each, field) for field in _FINISHER} for each in finished.players]
    return {
        "game": finished.game,
        "ended": iso_time(finished.ended),
        "evening": finished.evening,
        **{field: outcome[field] for field in ("preset", "rules", "pot")},
        "players": players,
        **outcome,
    }


def _write_ratings(db: Connection, out: Path) -> list[Path]:
    paths = [out / "ratings.csv", out / "ratings.json"]
    rate_all(db, ladder := Ladder())
    with csv_rows(paths[0], Rating.__struct_fields__) as add_row, text_file(paths[1]) as file:
        with json_list(file) as add:
            for row in map(structs.asdict, ladder.ratings()):
                add_row(row)
                add(row)
        file.write("\n")
    return paths
