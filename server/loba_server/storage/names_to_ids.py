"""The upgrade to schema 3: each name of schema 2, in any letter case, becomes a person with an id.

It reads the old JSON as plain values, so that no later change to a struct can alter it. A document
that is damaged stays as it is, for whoever reads it to leave out.
"""

import json
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from loba_common.debts import gains, settle

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)
_EVENING_SECONDS = 8 * 3600
_FIGURES = ("won", "total", "hands", "points", "reentries", "chips")


def give_people_ids(db: Connection) -> None:
    upgrade = _Upgrade(db)
    upgrade.standings()  # first, since a record has the spelling that was last played under
    upgrade.devices()
    upgrade.rewrite("tables", "id", "setup", upgrade.table)
    upgrade.rewrite("results", "game", "outcome", upgrade.result)
    upgrade.rewrite("games", "id", "deal", upgrade.deal)
    upgrade.rewrite("tournaments", "id", "tournament", upgrade.tournament)
    upgrade.debts()
    upgrade.penalties_and_rules()


def _is_bot(name: str) -> bool:
    return bool(re.fullmatch(r".*·bot|Bot [1-9]", name))


class _Upgrade:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._ids: dict[str, int] = {}
        self._now = int(time.time())
        self._gains: dict[int, Counter[int]] = {}  # by evening, of its staked games
        self._last_staked: dict[int, int] = {}

    def person(self, name: str) -> int:
        if name.casefold() not in self._ids:
            added = self._db.execute("INSERT INTO people (name) VALUES (?)", (name,))
            self._ids[name.casefold()] = added.lastrowid or 0
        return self._ids[name.casefold()]

    def rewrite(self, table: str, key: str, column: str, new: Callable[[int, Any], Any]) -> None:
        for (number,) in self._rows(f"SELECT {key} FROM {table} ORDER BY {key}"):
            with suppress(*_DAMAGE):
                document = new(number, self._document(table, key, column, number))
                text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
                self._db.execute(f"UPDATE {table} SET {column} = ? WHERE {key} = ?", (text, number))

    def standings(self) -> None:
        for evening, _, name, *figures in self._rows(
            "SELECT * FROM old_standings ORDER BY evening"
        ):
            who = (0, name) if _is_bot(name) else (self.person(name), "")
            self._insert("standings", evening, *who, *figures)

    def devices(self) -> None:
        tokens = self._rows("SELECT token_hash, name FROM players ORDER BY issued")
        for order, (token_hash, name) in enumerate(tokens, -len(tokens)):
            self._insert("devices", token_hash, self.person(name), self._now * 1000 + order)

    def table(self, _: int, setup: Any) -> Any:
        owners = {c["player"]: self.person(c["name"]) for c in setup["chairs"] if c["player"]}
        for chair in setup["chairs"]:
            name, token_hash = chair.pop("name"), chair.pop("player")
            chair.pop("features", None)
            chair |= {"person": owners.get(token_hash), "bot": "" if token_hash else name}
        barred = [
            {"person": self.person(bar["name"]), "address": bar.get("address", "")}
            for bar in setup.get("barred", ())
        ]
        host = owners[setup["host"]] if setup["host"] else None
        return setup | {"host": host, "tournament": host is None, "barred": barred}

    def result(self, game: int, outcome: Any) -> Any:
        finishers = outcome.pop("players")
        rows = [
            [None, each["name"]] if each["bot"] else [self.person(each["name"]), ""]
            for each in finishers
        ]
        for row, each in zip(rows, finishers, strict=True):
            row += [int(each[figure]) for figure in _FIGURES]
        with suppress(*_DAMAGE):  # a removed player's name is only in the game's setup
            for row, chair in zip(
                rows, self._document("games", "id", "deal", game)["chairs"], strict=False
            ):
                row[0] = row[0] or (self.person(chair["name"]) if chair["player"] else None)
        for seat, row in enumerate(rows):
            self._insert("finishers", game, seat, *row)
        if outcome["pot"]:
            self._count_chips(
                game, outcome["rules"]["stake"], [p for p in finishers if not p["bot"]]
            )
        return outcome

    def deal(self, _: int, setup: Any) -> Any:
        first = setup["chairs"][: len(setup["chairs"]) - setup.get("late_seats", 0)]
        entropy = [chair.get("entropy", "") for chair in first]
        return {"rules": setup["rules"], "secret": setup["secret"], "entropy": entropy}

    def tournament(self, _: int, stored: Any) -> Any:
        stored["entrants"] = [
            {"person": self.person(each["name"]), "withdrawn": each.get("withdrawn", False)}
            for each in stored["entrants"]
        ]
        for match in (match for matches in stored["rounds"] for match in matches):
            for names in ("players", "missing", "absent", "gone"):
                match[names] = list(dict.fromkeys(map(self.person, match.get(names, ()))))
            # A merge could leave one name twice at a table, which hung the next round.
            scores = {self.person(score.pop("name")): score for score in match["scores"]}
            match["scores"] = [score | {"person": person} for person, score in scores.items()]
        return stored

    def debts(self) -> None:
        for evening, payer, payee, *rest in self._rows("SELECT * FROM old_debts ORDER BY rowid"):
            self._insert("debts", evening, self.person(payer), self.person(payee), *rest)
            self._gains.pop(evening, None)
        # Schema 1 stored no debts. Those of an evening that is still going on are taken as unpaid.
        going_on = "SELECT max(evening) FROM results WHERE abs(ended - ?) < ?"
        (tonight,) = self._db.execute(going_on, (self._now, _EVENING_SECONDS)).fetchone()
        names = dict(self._rows("SELECT id, name FROM people"))
        for evening, balances in self._gains.items():
            in_order = {
                person: balances[person] for person in sorted(balances, key=names.__getitem__)
            }
            for payment in settle(in_order):
                paid = 0 if evening == tonight else None
                self._insert("debts", evening, *payment, self._last_staked[evening], paid)

    def penalties_and_rules(self) -> None:
        for kind, name, address, since in self._rows("SELECT * FROM bars"):
            self._insert("penalties", kind, self.person(name) if name else 0, address, since)
        query = "SELECT name, owner, CAST(rules AS BLOB) FROM old_rule_sets ORDER BY rowid"
        for name, owner, rules in self._rows(query):
            self._insert("rule_sets", name, self.person(owner), rules.decode(errors="replace"))

    def _count_chips(self, game: int, stake: int, people: list[Any]) -> None:
        query = "SELECT evening, ended FROM results WHERE game = ?"
        evening, ended = self._db.execute(query, (game,)).fetchone()
        chips = gains([stake * (1 + p["reentries"]) for p in people], [p["won"] for p in people])
        for each, gain in zip(people, chips, strict=True):
            self._gains.setdefault(evening, Counter())[self.person(each["name"])] += gain
        self._last_staked[evening] = max(ended, self._last_staked.get(evening, 0))

    def _document(self, table: str, key: str, column: str, number: int) -> Any:
        # As bytes, or SQLite would fail on a text that is not UTF-8.
        query = f"SELECT CAST({column} AS BLOB) FROM {table} WHERE {key} = ?"
        return json.loads(self._db.execute(query, (number,)).fetchone()[0])

    def _rows(self, query: str) -> list[Any]:
        return self._db.execute(query).fetchall()

    def _insert(self, table: str, *values: object) -> None:
        places = ", ".join("?" * len(values))
        self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({places})", values)
