"""The tables of the database, as the steps that made them."""

from collections.abc import Callable
from sqlite3 import Connection

# Step N, SQL or a function, takes the schema from version N to N + 1. A released one never changes.
MIGRATIONS: tuple[str | Callable[[Connection], None], ...] = (
    """
    CREATE TABLE players (token_hash TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE tables (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        setup TEXT NOT NULL,
        set_aside INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, setup TEXT NOT NULL);
    CREATE TABLE moves (
        game INTEGER NOT NULL,
        number INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        move TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE results (
        game INTEGER PRIMARY KEY,
        ended INTEGER NOT NULL,
        evening INTEGER NOT NULL,
        outcome TEXT NOT NULL
    );
    CREATE INDEX results_by_time ON results (ended);
    CREATE TABLE standings (
        evening INTEGER NOT NULL,
        player TEXT NOT NULL,
        name TEXT NOT NULL,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        hands INTEGER NOT NULL,
        points INTEGER NOT NULL,
        chips INTEGER NOT NULL,
        PRIMARY KEY (evening, player)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE debts (
        evening INTEGER NOT NULL,
        payer TEXT NOT NULL,
        payee TEXT NOT NULL,
        chips INTEGER NOT NULL,
        since INTEGER NOT NULL,
        paid INTEGER NOT NULL DEFAULT 0 -- when
    );
    CREATE INDEX debts_by_evening ON debts (evening);
    CREATE INDEX debts_unpaid ON debts (evening) WHERE NOT paid;
    CREATE TABLE bars (
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        address TEXT NOT NULL,
        since INTEGER NOT NULL,
        PRIMARY KEY (kind, name)
    ) WITHOUT ROWID;
    CREATE TABLE acts (
        at INTEGER NOT NULL,
        who TEXT NOT NULL,
        act TEXT NOT NULL,
        subject TEXT NOT NULL,
        detail TEXT NOT NULL
    );
    CREATE TABLE journal (filed INTEGER NOT NULL);
    INSERT INTO journal VALUES (0);
    ALTER TABLE tables ADD snapshot TEXT;
    ALTER TABLE players ADD issued INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX players_by_name ON players (name COLLATE NOCASE, issued);
    DROP INDEX results_by_time;
    CREATE INDEX results_by_evening ON results (evening, ended);
    CREATE TABLE reviews (game INTEGER PRIMARY KEY, edition INTEGER NOT NULL, review TEXT NOT NULL);
    CREATE TABLE rule_sets (name TEXT PRIMARY KEY, owner TEXT NOT NULL, rules TEXT NOT NULL);
    CREATE TABLE tournaments (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    """,
)
