"""Each person's and each bot's sums, for every evening and for all time."""

from sqlite3 import Connection

from loba_protocol.club import Standing

ALL_TIME = 0  # in place of an evening's number

_ADDING_UP = """ON CONFLICT (evening, person, bot) DO UPDATE SET games = games + excluded.games,
wins = wins + excluded.wins, hands = hands + excluded.hands, points = points + excluded.points,
chips = chips + excluded.chips"""


def count(db: Connection, evening: int, person: int, bot: str, figures: tuple[int, ...]) -> None:
    for period in (ALL_TIME, evening):
        insert = f"INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?) {_ADDING_UP}"
        db.execute(insert, (period, person, bot, *figures))


def merge(db: Connection, old: int, into: int) -> None:
    rows = (
        "SELECT evening, ?, bot, games, wins, hands, points, chips FROM standings WHERE person = ?"
    )
    db.execute(f"INSERT INTO standings {rows} {_ADDING_UP}", (into, old))
    db.execute("DELETE FROM standings WHERE person = ?", (old,))


def standings_of(db: Connection, evening: int, most: int = -1) -> tuple[Standing, ...]:
    rows = db.execute(
        """SELECT coalesce(name, bot) AS who, games, wins, hands, points, chips
        FROM standings LEFT JOIN people ON id = person WHERE evening = ?
        ORDER BY wins DESC, chips DESC, 1.0 * points / hands, lower(who) LIMIT ?""",
        (evening, most),
    )
    return tuple(Standing(*row) for row in rows)
