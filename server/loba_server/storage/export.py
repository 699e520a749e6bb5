"""`loba-server export`: the standings and the finished games, as CSV and JSON."""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs, to_builtins

from loba_protocol.messages import Standing
from loba_server.config import HostError
from loba_server.storage import archive
from loba_server.storage.database import open_for_reading
from loba_server.storage.debts import settle
from loba_server.storage.results import ALL_TIME, Finisher

_STANDING_COLUMNS = ("evening", *Standing.__struct_fields__, "points_a_hand")
_GAME_COLUMNS = ("game", "ended", "evening", "preset", "pot", *Finisher.__struct_fields__)
_FORMULA_STARTS = ("=", "+", "-", "@")


def export(data: Path, out: Path) -> list[Path]:
    with open_for_reading(data) as db:
        finished = list(archive.finished_games(db))[::-1]
        evenings = sorted(row[0] for row in db.execute("SELECT DISTINCT evening FROM results"))
        tables = {n: archive.standings_of(db, n) for n in (ALL_TIME, *evenings)}
    games = [_game(game) for game in finished]
    standings = {
        "all_time": list(map(_standing, tables[ALL_TIME])),
        "evenings": [
            {
                "evening": n,
                "standings": list(map(_standing, tables[n])),
                "debts": to_builtins(settle(tables[n])),
            }
            for n in evenings
        ],
    }
    standing_rows = [{"evening": n or "all"} | _standing(row) for n in tables for row in tables[n]]
    game_rows = [game | player for game in games for player in game["players"]]
    try:
        out.mkdir(parents=True, exist_ok=True)
        return [
            _write_csv(out / "standings.csv", _STANDING_COLUMNS, standing_rows),
            _write_csv(out / "games.csv", _GAME_COLUMNS, game_rows),
            _write_json(out / "standings.json", standings),
            _write_json(out / "games.json", games),
        ]
    except OSError as error:
        where = error.filename or out
        raise HostError(f"Cannot write {where}: {error.strerror}. Try another --out.") from None


def _standing(row: Standing) -> dict[str, Any]:
    return structs.asdict(row) | {"points_a_hand": round(row.points_a_hand, 2)}


def _game(finished: archive.FinishedGame) -> dict[str, Any]:
    ended = datetime.fromtimestamp(finished.ended, UTC).isoformat()
    heading = {"game": finished.game, "ended": ended, "evening": finished.evening}
    return heading | dict(to_builtins(finished.outcome))


def _write_csv(path: Path, columns: tuple[str, ...], rows: list[dict[str, Any]]) -> Path:
    # Without the byte order mark, Excel misreads every name that is not ASCII.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return path


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value


def _write_json(path: Path, document: object) -> Path:
    path.write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    return path
