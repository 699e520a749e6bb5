"""The presets on offer: the server's own, and those that players have saved."""

import logging

import msgspec

from loba_common.refusal import Refusal
from loba_common.rules import Rules, with_options
from loba_protocol.lobby import DeleteRules, PresetsChanged, SaveRules, preset_name
from loba_protocol.text import likeness
from loba_server import limits
from loba_server.config import Presets
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.storage.disk import Disk
from loba_server.storage.journal import Statement, to_json
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class RuleSets:
    """Like a record in the standings, a saved set belongs to a name and not to a device."""

    def __init__(self, own: Presets, disk: Disk, whereabouts: Whereabouts) -> None:
        self.presets = Presets(dict(own.by_name), own.default)  # kept up to date for its readers
        self._disk, self._online = disk, whereabouts.online
        query = "SELECT name, owner, CAST(rules AS BLOB) FROM rule_sets ORDER BY rowid"
        for name, owner, stored in disk.db.execute(query):
            if name in own.by_name:
                log.warning("The house preset '%s' hides the set that %s saved", name, owner)
                continue
            try:
                self._offer(name, owner, msgspec.json.decode(stored, type=Rules))
            except (ValueError, msgspec.DecodeError):
                log.warning("The saved rules '%s' cannot be read, and are left out", name)

    def save(self, user: User, request: SaveRules) -> None:
        name, rules = preset_name(request.name), with_options(Rules(), request.rules)
        if name in self.presets.by_name:
            self._check_say(user, name)
        else:
            self._check_room(user)
        owner = self.presets.saved.get(name, user.name)
        row = name, owner, to_json(rules)
        self._disk.write(("INSERT OR REPLACE INTO rule_sets VALUES (?, ?, ?)", row))
        self._offer(name, owner, rules)
        log.info("%s saves the rules '%s'", user.name, name)
        self._tell()

    def delete(self, user: User, request: DeleteRules) -> None:
        name = preset_name(request.name)
        if name not in self.presets.by_name:
            raise Refusal("unknown_preset", choices=", ".join(self.presets.by_name))
        self._check_say(user, name)
        self._disk.write(("DELETE FROM rule_sets WHERE name = ?", (name,)))
        del self.presets.by_name[name], self.presets.saved[name]
        log.info("%s deletes the rules '%s'", user.name, name)
        self._tell()

    def rows_for_rename(self, old: str, new: str) -> list[Statement]:
        update = "UPDATE rule_sets SET owner = ? WHERE name = ?"
        return [(update, (new, name)) for name in self._saved_by(old)]

    def rename(self, old: str, new: str) -> None:
        if names := self._saved_by(old):
            self.presets.saved.update(dict.fromkeys(names, new))
            self._tell()

    def _saved_by(self, owner: str) -> list[str]:
        return [
            name for name, by in self.presets.saved.items() if by.casefold() == owner.casefold()
        ]

    def _offer(self, name: str, owner: str, rules: Rules) -> None:
        self.presets.by_name[name], self.presets.saved[name] = rules, owner

    def _check_say(self, user: User, name: str) -> None:
        if (owner := self.presets.saved.get(name)) is None:
            raise Refusal("rules_fixed", preset=name)
        if likeness(owner) != user.likeness and not user.organizer:
            raise Refusal("rules_not_yours", preset=name, name=owner)

    def _check_room(self, user: User) -> None:
        owners = list(map(likeness, self.presets.saved.values()))
        if owners.count(user.likeness) >= limits.RULE_SETS_EACH:
            raise Refusal("too_many_own_rules", most=limits.RULE_SETS_EACH)
        if len(owners) >= limits.RULE_SETS:
            raise Refusal("too_many_rules", most=limits.RULE_SETS)

    def _tell(self) -> None:
        for user in list(self._online.values()):
            user.send(PresetsChanged(self.presets.by_name, self.presets.saved))
