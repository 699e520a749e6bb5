"""The tables of the database, as the steps that made them. A released step never changes."""

from collections.abc import Callable
from sqlite3 import Connection

from loba_server.storage.names_to_ids import give_people_ids

_FIRST = """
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
"""

_SECOND = """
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
"""

# The JSON in `tables.setup` and `tournaments.tournament` holds people's ids too.
_PEOPLE = """
ALTER TABLE standings RENAME TO old_standings;
ALTER TABLE debts RENAME TO old_debts;
ALTER TABLE rule_sets RENAME TO old_rule_sets;
ALTER TABLE games RENAME COLUMN setup TO deal;
ALTER TABLE tournaments RENAME COLUMN record TO tournament;
DROP INDEX debts_by_evening;
DROP INDEX debts_unpaid;
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);
CREATE TABLE devices (
    token_hash TEXT PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people,
    used INTEGER NOT NULL -- in milliseconds
) WITHOUT ROWID;
CREATE INDEX devices_by_person ON devices (person);
CREATE TABLE finishers (
    game INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    person INTEGER REFERENCES people, -- whose seat it was
    bot TEXT NOT NULL, -- the bot whose result it is, if it is not theirs
    won INTEGER NOT NULL,
    total INTEGER NOT NULL,
    hands INTEGER NOT NULL,
    points INTEGER NOT NULL,
    reentries INTEGER NOT NULL,
    chips INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE INDEX finishers_by_person ON finishers (person);
CREATE TABLE standings (
    evening INTEGER NOT NULL, -- 0 for all time
    person INTEGER NOT NULL REFERENCES people, -- 0 for a bot
    bot TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    hands INTEGER NOT NULL,
    points INTEGER NOT NULL,
    chips INTEGER NOT NULL,
    PRIMARY KEY (evening, person, bot)
) WITHOUT ROWID;
CREATE TABLE debts (
    evening INTEGER NOT NULL,
    payer INTEGER NOT NULL REFERENCES people,
    payee INTEGER NOT NULL REFERENCES people,
    chips INTEGER NOT NULL,
    since INTEGER NOT NULL,
    paid INTEGER DEFAULT 0 -- when, or NULL if nobody recorded whether
);
CREATE INDEX debts_by_evening ON debts (evening);
CREATE INDEX debts_unpaid ON debts (evening) WHERE NOT paid;
CREATE TABLE penalties (
    kind TEXT NOT NULL,
    person INTEGER NOT NULL REFERENCES people, -- 0 for the lock on the door
    address TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (kind, person)
) WITHOUT ROWID;
CREATE TABLE rule_sets (
    name TEXT PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES people,
    rules TEXT NOT NULL
);
"""

_WITHOUT_NAMES = """
DROP TABLE old_standings;
DROP TABLE old_debts;
DROP TABLE old_rule_sets;
DROP TABLE players;
DROP TABLE bars;
DROP TABLE journal;
"""

_PINS_AND_CLAIMS = """
ALTER TABLE people ADD pin TEXT NOT NULL DEFAULT '';
ALTER TABLE people ADD wrong_pins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD has_played INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD pin_offered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD organizer INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD asked_for INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD claims INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD behind_lock INTEGER NOT NULL DEFAULT 0;
UPDATE people SET has_played = 1 WHERE id IN (SELECT person FROM standings);
ALTER TABLE devices ADD label TEXT NOT NULL DEFAULT '';
ALTER TABLE devices ADD added INTEGER NOT NULL DEFAULT 0;
ALTER TABLE devices ADD signed_out INTEGER NOT NULL DEFAULT 0;
"""

_FAIR_CHIPS = """
ALTER TABLE moves ADD credit INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finishers ADD gave_up INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finishers ADD earned INTEGER NOT NULL DEFAULT 1;
ALTER TABLE debts ADD game INTEGER;
CREATE TABLE untold (person INTEGER NOT NULL REFERENCES people, notice TEXT NOT NULL);
"""

_EMBLEMS_AND_CHOICES = """
ALTER TABLE people ADD emblem TEXT NOT NULL DEFAULT '';
ALTER TABLE rule_sets ADD choices TEXT NOT NULL DEFAULT '{}';
"""

# A season's standings are under its number less than zero. The games so far are the first season.
_SEASONS_AND_PADS = """
CREATE TABLE seasons (id INTEGER PRIMARY KEY, name TEXT NOT NULL, closed INTEGER NOT NULL);
INSERT INTO seasons VALUES (1, '', 0);
ALTER TABLE results ADD season INTEGER NOT NULL DEFAULT 1;
CREATE INDEX results_by_season ON results (season, ended);
INSERT INTO standings SELECT -1, person, bot, games, wins, hands, points, chips FROM standings
WHERE evening = 0;
ALTER TABLE finishers ADD confirmed INTEGER NOT NULL DEFAULT 1;
CREATE INDEX finishers_unconfirmed ON finishers (game) WHERE NOT confirmed;
CREATE TABLE pads (id INTEGER PRIMARY KEY, pad TEXT NOT NULL);
CREATE TABLE revised (game INTEGER NOT NULL, at INTEGER NOT NULL, was TEXT NOT NULL);
"""

# Item N, of SQL and functions, takes the schema from version N to N + 1.
MIGRATIONS: tuple[tuple[str | Callable[[Connection], None], ...], ...] = (
    (_FIRST,),
    (_SECOND,),
    (_PEOPLE, give_people_ids, _WITHOUT_NAMES),
    (_PINS_AND_CLAIMS, _FAIR_CHIPS),
    (_EMBLEMS_AND_CHOICES,),
    (_SEASONS_AND_PADS,),
)
