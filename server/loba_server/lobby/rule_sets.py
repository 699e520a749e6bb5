"""The presets on offer: the server's own, and those that players have saved."""

import logging

import msgspec

from loba_common.refusal import Refusal
from loba_common.rules import Rules, with_options
from loba_protocol.lobby import (
    DeleteRules,
    PresetsChanged,
    SaveRules,
    TableChoices,
    check_turn_seconds,
    preset_name,
)
from loba_server import limits
from loba_server.config import Presets
from loba_server.people.directory import People
from loba_server.people.user import Online, User, broadcast
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database, to_json

log = logging.getLogger(__name__)


class RuleSets:
    def __init__(self, own: Presets, db: Database, people: People, online: Online) -> None:
        self.presets = Presets(dict(own.by_name), own.default)  # kept up to date for its readers
        self.routes: Routes = {
            SaveRules: Route(self._save, heavy=True),
            DeleteRules: Route(self._delete, heavy=True),
        }
        self._db, self._people, self._online = db, people, online
        self._owners: dict[str, int] = {}  # of the saved ones
        self._choices: dict[str, TableChoices] = {}
        columns = "name, owner, CAST(rules AS BLOB), CAST(choices AS BLOB)"
        for name, owner, rules, choices in db.at_rest.execute(
            f"SELECT {columns} FROM rule_sets ORDER BY rowid"
        ):
            if name in own.by_name:
                saver = people.name_of(owner)
                log.warning("The house preset '%s' hides the set that %s saved", name, saver)
                continue
            try:
                chosen = msgspec.json.decode(choices, type=TableChoices)
                self.presets.by_name[name] = msgspec.json.decode(rules, type=Rules)
                self._owners[name], self._choices[name] = owner, chosen
            except (ValueError, msgspec.DecodeError):
                log.warning("The saved rules '%s' cannot be read, and are left out", name)

    def offered(self) -> PresetsChanged:
        saved = {name: self._people.name_of(owner) for name, owner in self._owners.items()}
        return PresetsChanged(self.presets.by_name, saved, self._choices)

    def merge(self, old: int, into: int) -> None:
        self._db.write("UPDATE rule_sets SET owner = ? WHERE owner = ?", into, old)
        self._owners = {name: into if by == old else by for name, by in self._owners.items()}

    def follow_rename(self, person: int) -> None:
        if person in self._owners.values():
            self._tell()

    def _save(self, user: User, request: SaveRules) -> None:
        name, rules = preset_name(request.name), with_options(Rules(), request.rules)
        check_turn_seconds(request.choices.turn_seconds)
        if name in self.presets.by_name:
            self._check_say(user, name)
        else:
            self._check_room(user)
        self.presets.by_name[name], owner = rules, self._owners.setdefault(name, user.id)
        self._choices[name] = request.choices
        row = name, owner, to_json(rules), to_json(request.choices)
        self._db.write("INSERT OR REPLACE INTO rule_sets VALUES (?, ?, ?, ?)", *row)
        log.info("%s saves the rules '%s'", user.name, name)
        self._tell()

    def _delete(self, user: User, request: DeleteRules) -> None:
        name = preset_name(request.name)
        if name not in self.presets.by_name:
            raise Refusal("unknown_preset", choices=", ".join(self.presets.by_name))
        self._check_say(user, name)
        self._db.write("DELETE FROM rule_sets WHERE name = ?", name)
        del self.presets.by_name[name], self._owners[name], self._choices[name]
        log.info("%s deletes the rules '%s'", user.name, name)
        self._tell()

    def _check_say(self, user: User, name: str) -> None:
        if (owner := self._owners.get(name)) is None:
            raise Refusal("rules_fixed", preset=name)
        if owner != user.id and not user.organizer:
            raise Refusal("rules_not_yours", preset=name, name=self._people.name_of(owner))

    def _check_room(self, user: User) -> None:
        if list(self._owners.values()).count(user.id) >= limits.RULE_SETS_EACH:
            raise Refusal("too_many_own_rules", most=limits.RULE_SETS_EACH)
        if len(self._owners) >= limits.RULE_SETS:
            raise Refusal("too_many_rules", most=limits.RULE_SETS)

    def _tell(self) -> None:
        broadcast(self._online.people.values(), self.offered())
