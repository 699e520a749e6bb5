"""The export's files of tournaments."""

from datetime import date
from sqlite3 import Connection
from typing import Any

from msgspec import to_builtins

from loba_protocol.tournaments import Placing
from loba_server.club.export_files import Files, json_list, moment
from loba_server.tournaments.store import named_standings, stored_tournaments
from loba_server.tournaments.tournament import Match, Tournament

_ENTRY_COLUMNS = tuple(column for column in Placing.__struct_fields__ if column != "table")
_COLUMNS = ("tournament", "ended", "place", "champion", *_ENTRY_COLUMNS, "night")


def write_tournaments(db: Connection, files: Files, nights: dict[int, date]) -> None:
    with (
        files.table("tournaments", _COLUMNS) as add_row,
        files.json("tournaments") as file,
        json_list(file) as add,
    ):
        for tournament in stored_tournaments(db):
            if tournament.champion or tournament.stage != "finished":
                document = _document(tournament, named_standings(db, tournament))
                document["night"] = nights.get(_first_evening(db, tournament))
                add(document)
                for row in document["standings"]:
                    add_row(document | row | {"champion": row["name"] == document["champion"]})


def _first_evening(db: Connection, tournament: Tournament) -> int:
    query = "SELECT evening FROM results WHERE game = ?"
    games = (match.game for matches in tournament.rounds for match in matches)
    return next((evening for game in games for (evening,) in db.execute(query, (game,))), 0)


def _document(tournament: Tournament, standings: dict[int, Placing]) -> dict[str, Any]:
    def table(match: Match) -> dict[str, Any]:
        scores = [{"name": standings[s.pop("person")].name} | s for s in to_builtins(match.scores)]
        players = [standings[person].name for person in match.players]
        return {"game": match.game, "players": players, "scores": scores}

    return {
        "tournament": tournament.number,
        "ended": moment(tournament.ended),
        "champion": standings[champion].name if (champion := tournament.champion) else None,
        "plan": to_builtins(tournament.plan),
        "standings": [
            {"place": place} | {column: getattr(entry, column) for column in _ENTRY_COLUMNS}
            for place, entry in enumerate(standings.values(), 1)
        ],
        "rounds": [list(map(table, matches)) for matches in tournament.rounds],
    }
