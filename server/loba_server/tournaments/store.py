"""Tournaments in the database."""

import logging
from collections.abc import Iterator
from itertools import islice
from sqlite3 import Connection

import msgspec

from loba_protocol.book import Leader, Period
from loba_protocol.club import Title
from loba_protocol.tournaments import Placing
from loba_server.club.results import FinishedGame
from loba_server.storage.database import to_json
from loba_server.tournaments.tournament import Tournament

log = logging.getLogger(__name__)

_TITLES_SHOWN = 20


def save(db: Connection, tournament: Tournament) -> None:
    row = tournament.number, to_json(tournament)
    db.execute("INSERT OR REPLACE INTO tournaments VALUES (?, ?)", row)


def stored_tournaments(db: Connection, first: int = 0) -> Iterator[Tournament]:
    """Oldest first, less any that is damaged."""
    query = "SELECT id, CAST(tournament AS BLOB) FROM tournaments WHERE id >= ? ORDER BY id"
    for number, stored in db.execute(query, (first,)):
        try:
            yield msgspec.json.decode(stored, type=Tournament)
        except (ValueError, msgspec.DecodeError):
            log.warning("Tournament %d is damaged, and is left out.", number)


def revise_in_all(db: Connection, game: int, finished: FinishedGame | None) -> None:
    for tournament in list(stored_tournaments(db)):
        if (revised := tournament.revised(game, finished)) != tournament:
            save(db, revised)


def in_the_book(db: Connection, number: int | None) -> list[tuple[Period, list[Leader]]]:
    """That one, or else all that have had a game, the latest first."""
    found = []
    for each in islice(stored_tournaments(db, number or 0), 1 if number else None):
        games = sum(bool(match.game) for matches in each.rounds for match in matches)
        if games and number in (None, each.number):
            standings, running = named_standings(db, each).values(), each.stage != "finished"
            rows = [
                Leader(p.name, p.games, p.wins, p.hands, p.card_points, p.chips, score=p.points)
                for p in standings
            ]
            about = each.ended, each.ended, games, running, "" if running else rows[0].name
            found.append((Period("tournament", each.number, "", *about), rows))
    return found[::-1]


def merge_in_all(db: Connection, old: int, into: int) -> None:
    for tournament in [each for each in stored_tournaments(db) if each.entrant(old)]:
        save(db, tournament.merged(old, into))


def named_standings(db: Connection, tournament: Tournament) -> dict[int, Placing]:
    def name_of(person: int) -> str:
        return str(db.execute("SELECT max(name) FROM people WHERE id = ?", (person,)).fetchone()[0])

    return tournament.standings(name_of)


def titles(db: Connection, of: int | None) -> tuple[Title, ...]:
    """The latest places of one person, or else the latest champions."""
    found = []
    for tournament in stored_tournaments(db):
        standings = named_standings(db, tournament) if tournament.champion else {}
        for place, (person, entry) in enumerate(standings.items(), 1):
            if place == 1 if of is None else person == of:
                when = tournament.number, tournament.ended
                found.append(Title(*when, entry.name, place, len(standings)))
    return tuple(found[::-1][:_TITLES_SHOWN])
