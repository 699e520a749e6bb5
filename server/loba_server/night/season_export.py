"""The export's files of tournaments and ratings."""

from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from msgspec import structs, to_builtins

from loba_protocol.club import Rating
from loba_protocol.tournaments import Placing
from loba_server.night.ratings import Ladder
from loba_server.night.season import rate_all
from loba_server.night.tournament import TournamentRecord, stored_tournaments
from loba_server.storage.export_files import csv_rows, json_list, text_file

_ENTRY_COLUMNS = tuple(column for column in Placing.__struct_fields__ if column != "table")
_TOURNAMENT_COLUMNS = ("tournament", "ended", "place", "champion", *_ENTRY_COLUMNS)


def write(db: Connection, out: Path) -> list[Path]:
    paths = [
        out / f"{what}.{kind}" for what in ("tournaments", "ratings") for kind in ("csv", "json")
    ]
    with csv_rows(paths[0], _TOURNAMENT_COLUMNS) as add_row, text_file(paths[1]) as file:
        with json_list(file) as add:
            for record in stored_tournaments(db):
                if record.champion or record.stage != "finished":
                    add(document := _tournament(record))
                    for row in document["standings"]:
                        add_row(document | row | {"champion": row["name"] == document["champion"]})
        file.write("\n")
    rate_all(db, ladder := Ladder())
    with csv_rows(paths[2], Rating.__struct_fields__) as add_row, text_file(paths[3]) as file:
        with json_list(file) as add:
            for row in map(structs.asdict, ladder.ratings()):
                add_row(row)
                add(row)
        file.write("\n")
    return paths


def _tournament(record: TournamentRecord) -> dict[str, Any]:
    return {
        "tournament": record.number,
        "ended": datetime.fromtimestamp(record.ended, UTC).isoformat() if record.ended else None,
        "champion": record.champion,
        "plan": to_builtins(record.plan),
        "standings": [
            {"place": place} | {column: getattr(entry, column) for column in _ENTRY_COLUMNS}
            for place, entry in enumerate(record.standings(), 1)
        ],
        "rounds": [
            [
                {"game": match.game, "players": match.players, "scores": to_builtins(match.scores)}
                for match in matches
            ]
            for matches in record.rounds
        ],
    }
