"""The choices that open a table."""

from msgspec import structs

from loba_common.refusal import Refusal
from loba_common.rules import (
    MAX_SEATS,
    MIN_SEATS,
    OPTIONS,
    PRESETS,
    Rules,
    check_option,
    contradiction,
    with_options,
)
from loba_protocol.lobby import Create, TableChoices, check_turn_seconds
from loba_protocol.people import Welcome
from loba_protocol.tables import TableInfo

# Where number cards are free, totals rise so slowly that a game to the limit may never end.
PROPOSED_HANDS = 8

_TABLE_FIELDS = ("seats", "hints", "memory_aids", "turn_seconds")
MAIN_FIELDS = ("preset", "max_hands", "stake")
GROUPS = {
    "melds": (
        *("ace", "min_escalera", "max_jokers", "jokers_touch", "end_joker", "joker_swap"),
        *("pierna_suits", "pierna_jokers"),
    ),
    "turn": ("turn", "take", "last_discard", "leader", "joker_upcard"),
    "scoring": (
        *("number_cards", "ace_points", "joker_points", "bonus", "bonus_points"),
        *("limit", "ending"),
    ),
    "money": ("reentry", "reentry_score", "max_reentries"),
    "table": _TABLE_FIELDS,
}
MORE_FIELDS = tuple(field for group in GROUPS.values() for field in group)

# What the arrows step through. Any other number in range can be typed.
_STOPS = {
    "max_hands": (0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 30, 50, 100),
    "stake": (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000),
    "limit": (10, 25, 51, 75, 101, 151, 201, 301, 501, 1000),
    "ace_points": (1, 5, 10, 11, 15, 20, 25, 50),
    "joker_points": (1, 5, 10, 15, 20, 25, 30, 50),
    "bonus_points": (1, 5, 10, 15, 20, 25, 30, 50),
    "max_reentries": (0, 1, 2, 3, 5, 99),
    "turn_seconds": (0, 15, 30, 45, 60, 90, 120, 300, 600),
    "seats": tuple(range(MIN_SEATS, MAX_SEATS + 1)),
    "hints": ("alone", "on", "off"),
    "memory_aids": ("on", "off"),
}


class TableForm:
    """It may hold two options that contradict each other, on the way to two that do not."""

    def __init__(self, welcome: Welcome) -> None:
        self._changes: dict[str, int | str] = {}
        self._table: dict[str, int | str] = {}  # the changes that are not to the rules
        self.offer(welcome, welcome.default_preset)

    def offer(self, welcome: Welcome, preset: str) -> None:
        """Take up the server's presets, and choose this one if it is among them."""
        self.presets, self.saved = welcome.presets or PRESETS, welcome.saved
        self._saved_choices = welcome.choices
        wanted = (preset, welcome.default_preset, *self.presets)
        self.preset = next(name for name in wanted if name in self.presets)

    @property
    def rules(self) -> Rules:
        """Refuses a contradiction."""
        return with_options(self.presets[self.preset], self._values())

    @property
    def clash(self) -> dict[str, str]:
        return contradiction(self._values()) or {}

    def start_from(self, table: TableInfo) -> None:
        if table.preset in self.presets:
            self.preset = table.preset
        proposed = self._proposed()
        self._changes = {k: v for k, v in structs.asdict(table.rules).items() if v != proposed[k]}
        self._table |= {
            "seats": max(len(table.players), int(self.usual("seats"))),
            "hints": "on" if table.terms.hints else "alone",
            "memory_aids": "on" if table.memory_aids else "off",
            "turn_seconds": table.turn_seconds,
        }

    def get(self, field: str) -> int | str:
        return (
            self._table[field]
            if field in self._table
            else self._changes.get(field, self.usual(field))
        )

    def usual(self, field: str) -> int | str:
        """What the field holds until it is changed."""
        table = _table_fields(self._saved_choices.get(self.preset, TableChoices()))
        return (self._proposed() | table | {"preset": self.preset})[field]

    def answers(self) -> dict[str, int | str]:
        return {"preset": self.preset} | self._changes | self._table

    def is_changed(self, field: str) -> bool:
        return self.get(field) != self.usual(field)

    def set(self, field: str, value: int | str) -> None:
        if field == "preset":
            if value not in self.presets:
                raise Refusal("unknown_preset", choices=", ".join(self.presets))
            self.preset = str(value)
        elif field in _TABLE_FIELDS:
            _check_table_field(field, value)
            self._table[field] = value
        else:
            check_option(field, value)
            self._changes[field] = value

    def step(self, field: str, step: int) -> None:
        now = self.get(field)
        stops: list[int | str] = list(
            self.presets if field == "preset" else _STOPS.get(field) or OPTIONS[field]
        )
        if now not in stops:
            stops = sorted([*stops, now], key=int)
        self.set(field, stops[(stops.index(now) + step) % len(stops)])
        if not self.is_changed(field):  # it follows the preset again
            (self._table if field in _TABLE_FIELDS else self._changes).pop(field, None)

    def forget_changes(self) -> None:
        self._changes.clear()

    def options(self) -> dict[str, int | str]:
        return structs.asdict(self.rules)

    def choices(self) -> TableChoices:
        return TableChoices(
            seats=int(self.get("seats")),
            hints={"on": True, "off": False}.get(str(self.get("hints"))),
            turn_seconds=int(self.get("turn_seconds")),
            memory_aids=self.get("memory_aids") == "on",
        )

    def request(self) -> Create:
        return Create(preset=self.preset, rules=self.options(), **structs.asdict(self.choices()))

    def _proposed(self) -> dict[str, int | str]:
        rules = self.presets[self.preset]
        # Whoever saved a set chose its length.
        return structs.asdict(rules if self.preset in self.saved else with_a_length(rules))

    def _values(self) -> dict[str, int | str]:
        return self._proposed() | self._changes


def with_a_length(rules: Rules) -> Rules:
    endless = rules.number_cards == "zero" and not rules.max_hands
    return structs.replace(rules, max_hands=PROPOSED_HANDS) if endless else rules


def _table_fields(choices: TableChoices) -> dict[str, int | str]:
    return {
        "seats": choices.seats,
        "hints": {True: "on", False: "off", None: "alone"}[choices.hints],
        "memory_aids": "on" if choices.memory_aids else "off",
        "turn_seconds": choices.turn_seconds,
    }


def _check_table_field(field: str, value: int | str) -> None:
    if field == "turn_seconds":
        check_turn_seconds(value)
    elif value not in _STOPS[field]:
        raise Refusal("option_choice", option=field, choices=", ".join(map(str, _STOPS[field])))
