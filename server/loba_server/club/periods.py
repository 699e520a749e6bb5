"""What the book holds of a night, a season or all time."""

from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_protocol.book import Leader, Period, PeriodKind
from loba_server.club.results import FinishedGame, finished_games
from loba_server.club.standings import ALL_TIME, BEST_FIRST

_GAMES_OF = {"night": "evening = ?1", "season": "season = ?1", "all": "?1 = ?1"}


def period_of(db: Connection, kind: PeriodKind, number: int | None, tonight: int) -> Period:
    name, current = "", kind == "all" or number in (None, tonight)
    if kind == "season":
        query = (
            "SELECT id, name, NOT closed FROM seasons WHERE id = coalesce(?, id) ORDER BY id DESC"
        )
        if (row := db.execute(query, (number,)).fetchone()) is None:
            raise Refusal("no_such_period")
        number, name, current = row
    number = 0 if kind == "all" else number or tonight
    query = f"SELECT min(ended), max(ended), count(*) FROM results WHERE {_GAMES_OF[kind]}"
    first, last, games = db.execute(query, (number,)).fetchone()
    best = _sums(db, Period(kind, number), 0, 1) if kind == "season" and not current else []
    champion = best[0][1] if best else ""
    return Period(kind, number, name, first or 0, last or 0, games, bool(current), champion)


def periods(db: Connection, kind: PeriodKind, start: int, most: int, tonight: int) -> list[Period]:
    """The latest first."""
    column = "id FROM seasons" if kind == "season" else "DISTINCT evening FROM results"
    rows = db.execute(f"SELECT {column} ORDER BY 1 DESC LIMIT ? OFFSET ?", (most, start)).fetchall()
    return [period_of(db, "season" if kind == "season" else "night", n, tonight) for (n,) in rows]


def leaders(db: Connection, period: Period, start: int, most: int, *, bots: bool) -> list[Leader]:
    nights = {} if period.kind == "night" or bots else _nights(db, period)
    rows = _sums(db, period, start, most, bots=bots)
    return [Leader(*row[1:], nights=nights.get(row[0], 0)) for row in rows]


def _nights(db: Connection, period: Period) -> dict[int, int]:
    """By person. Games are looked into only for a night that two seasons share."""
    its_own = _GAMES_OF[period.kind]
    query = f"""SELECT person, count(*) FROM standings s
    WHERE bot = '' AND evening IN (SELECT evening FROM results WHERE {its_own})
    AND (evening NOT IN (SELECT evening FROM results WHERE NOT {its_own}) OR person IN
    (SELECT person FROM results r JOIN finishers USING (game)
    WHERE r.evening = s.evening AND +{its_own} AND confirmed AND hands)) GROUP BY person"""
    return dict(db.execute(query, (period.number,)))


def games_of(db: Connection, period: Period, start: int, most: int) -> list[FinishedGame]:
    query = f"""SELECT game FROM results WHERE {_GAMES_OF[period.kind]}
    ORDER BY game DESC LIMIT ?2 OFFSET ?3"""
    numbers = db.execute(query, (period.number, most, start)).fetchall()
    return [each for (game,) in numbers for each in finished_games(db, game + 1, first=game)]


def _sums(
    db: Connection, period: Period, start: int, most: int, *, bots: bool = False
) -> list[tuple[int, str, int, int, int, int, int]]:
    key = {"night": period.number, "season": -period.number}.get(period.kind, ALL_TIME)
    query = f"""SELECT person, coalesce(name, bot) AS who, games, wins, hands, points, chips
    FROM standings LEFT JOIN people ON id = person WHERE evening = ? AND (bot != '') = ?
    ORDER BY {BEST_FIRST} LIMIT ? OFFSET ?"""
    return db.execute(query, (key, bots, most, start)).fetchall()
