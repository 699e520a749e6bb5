"""The export's files of tournaments."""

from pathlib import Path
from sqlite3 import Connection
from typing import Any

from msgspec import to_builtins

from loba_protocol.tournaments import Placing
from loba_server.club.export_files import csv_rows, iso_time, json_list, text_file
from loba_server.tournaments.store import named_standings, stored_tournaments
from loba_server.tournaments.tournament import Match, Tournament

_ENTRY_COLUMNS = tuple(column for column in Placing.__struct_fields__ if column != "table")
_COLUMNS = ("tournament", "ended", "place", "champion", *_ENTRY_COLUMNS)


def write_tournaments(db: Connection, out: Path) -> list[Path]:
    paths = [out / "tournaments.csv", out / "tournaments.json"]
    with csv_rows(paths[0], _COLUMNS) as add_row, text_file(paths[1]) as file:
        with json_list(file) as add:
            for tournament in stored_tournaments(db):
                if tournament.champion or tournament.stage != "finished":
                    add(document := _document(tournament, named_standings(db, tournament)))
                    for row in document["standings"]:
                        add_row(document | row | {"champion": row["name"] == document["champion"]})
        file.write("\n")
    return paths


def _document(tournament: Tournament, standings: dict[int, Placing]) -> dict[str, Any]:
    def table(match: Match) -> dict[str, Any]:
        scores = [{"name": standings[s.pop("person")].name} | s for s in to_builtins(match.scores)]
        players = [standings[person].name for person in match.players]
        return {"game": match.game, "players": players, "scores": scores}

    return {
        "tournament": tournament.number,
        "ended": iso_time(tournament.ended) if tournament.ended else None,
        "champion": standings[champion].name if (champion := tournament.champion) else None,
        "plan": to_builtins(tournament.plan),
        "standings": [
            {"place": place} | {column: getattr(entry, column) for column in _ENTRY_COLUMNS}
            for place, entry in enumerate(standings.values(), 1)
        ],
        "rounds": [list(map(table, matches)) for matches in tournament.rounds],
    }
