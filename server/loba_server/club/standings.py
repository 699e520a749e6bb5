"""Each person's and each bot's sums, for every evening, every season and all time."""

from sqlite3 import Connection

from loba_protocol.club import Standing

ALL_TIME = 0  # in place of an evening's number. A season's is below zero
BEST_FIRST = "wins DESC, chips DESC, 1.0 * points / hands, lower(who)"

_ADDING_UP = """ON CONFLICT (evening, person, bot) DO UPDATE SET games = games + excluded.games,
wins = wins + excluded.wins, hands = hands + excluded.hands, points = points + excluded.points,
chips = chips + excluded.chips"""


def count(
    db: Connection, evening: int, season: int, person: int, bot: str, figures: tuple[int, ...]
) -> None:
    """Figures below zero take a game out again."""
    for period in {ALL_TIME, evening, -season}:
        insert = f"INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?) {_ADDING_UP}"
        db.execute(insert, (period, person, bot, *figures))
        empty = "DELETE FROM standings WHERE (evening, person, bot, games) = (?, ?, ?, 0)"
        db.execute(empty, (period, person, bot))


def merge(db: Connection, old: int, into: int) -> None:
    rows = (
        "SELECT evening, ?, bot, games, wins, hands, points, chips FROM standings WHERE person = ?"
    )
    db.execute(f"INSERT INTO standings {rows} {_ADDING_UP}", (into, old))
    db.execute("DELETE FROM standings WHERE person = ?", (old,))


def standings_of(
    db: Connection, evening: int, most: int = -1, *, bots: bool = True
) -> tuple[Standing, ...]:
    rows = db.execute(
        f"""SELECT coalesce(name, bot) AS who, games, wins, hands, points, chips
        FROM standings LEFT JOIN people ON id = person WHERE evening = ? AND (? OR bot = '')
        ORDER BY {BEST_FIRST} LIMIT ?""",
        (evening, bots, most),
    )
    return tuple(Standing(*row) for row in rows)
