"""The choices that open a table."""

from msgspec import structs

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, OPTIONS, PRESETS, Rules, with_options
from loba_protocol.features import MEMORY_AIDS, option_needs
from loba_protocol.messages import TableInfo, Welcome
from loba_protocol.requests import Create, check_turn_seconds

# Where number cards are free, totals rise so slowly that a game to the limit may never end.
PROPOSED_HANDS = 8

_DEFAULTS = Rules()
MAIN_FIELDS = ("preset", "max_hands", "stake")
_TABLE_DEFAULTS: dict[str, int | str] = {
    "seats": MAX_SEATS,
    "hints": "on",
    "memory_aids": "on",
    "turn_seconds": 0,
}
MORE_FIELDS = (*_TABLE_DEFAULTS, *(o for o in OPTIONS if o not in MAIN_FIELDS))

# What the arrows step through. Any other number in range can be typed.
_STOPS = {
    "max_hands": (0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 30, 50, 100),
    "stake": (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000),
    "limit": (10, 25, 51, 75, 101, 151, 201, 301, 501, 1000),
    "ace_points": (1, 5, 10, 11, 15, 20, 25, 50),
    "joker_points": (1, 5, 10, 15, 20, 25, 30, 50),
    "max_reentries": (0, 1, 2, 3, 5, 99),
    "turn_seconds": (0, 15, 30, 45, 60, 90, 120, 300, 600),
    "seats": tuple(range(MIN_SEATS, MAX_SEATS + 1)),
    "hints": ("on", "off"),
    "memory_aids": ("on", "off"),
}


class TableForm:
    def __init__(self, welcome: Welcome) -> None:
        self._presets = welcome.presets or PRESETS
        known = welcome.default_preset in self._presets
        self.preset = welcome.default_preset if known else next(iter(self._presets))
        self._features = frozenset(welcome.features)
        self._changes: dict[str, int | str] = {}
        self._table = dict(_TABLE_DEFAULTS)
        if MEMORY_AIDS not in welcome.features:
            del self._table["memory_aids"]

    @property
    def more_fields(self) -> tuple[str, ...]:
        """Those that this server has."""
        return tuple(field for field in MORE_FIELDS if field in self._table or self._has(field))

    @property
    def rules(self) -> Rules:
        rules = self._presets[self.preset]
        if rules.number_cards == "zero" and not rules.max_hands:
            rules = structs.replace(rules, max_hands=PROPOSED_HANDS)
        return with_options(rules, self._changes)

    def start_from(self, table: TableInfo) -> None:
        if table.preset in self._presets:
            self.preset = table.preset
        proposed = structs.asdict(self.rules)
        self._changes = {k: v for k, v in structs.asdict(table.rules).items() if v != proposed[k]}
        chosen: dict[str, int | str] = {
            "hints": "on" if table.hints else "off",
            "memory_aids": "on" if table.memory_aids else "off",
            "turn_seconds": table.turn_seconds,
        }
        self._table |= {field: chosen[field] for field in chosen if field in self._table}

    def get(self, field: str) -> int | str:
        values: dict[str, int | str] = structs.asdict(self.rules)
        return (values | self._table | {"preset": self.preset})[field]

    def set(self, field: str, value: int | str) -> None:
        if field == "preset":
            if value not in self._presets:
                raise Refusal("unknown_preset", choices=", ".join(self._presets))
            self.preset = str(value)
        elif field in self._table:
            _check_table_field(field, value)
            self._table[field] = value
        else:
            with_options(self.rules, {field: value})
            if not self._takes(field, value):
                raise Refusal("unknown_option", option=field)
            self._changes[field] = value

    def step(self, field: str, step: int) -> None:
        now = self.get(field)
        stops: list[int | str] = list(
            self._presets if field == "preset" else _STOPS.get(field) or OPTIONS[field]
        )
        stops = [stop for stop in stops if field not in OPTIONS or self._takes(field, stop)]
        if now not in stops:
            stops = sorted([*stops, now], key=int)
        self.set(field, stops[(stops.index(now) + step) % len(stops)])

    def request(self) -> Create:
        return Create(
            seats=int(self._table["seats"]),
            preset=self.preset,
            rules={k: v for k, v in structs.asdict(self.rules).items() if self._has(k)},
            hints=self._table["hints"] == "on",
            turn_seconds=int(self._table["turn_seconds"]),
            memory_aids=self._table.get("memory_aids") != "off",
        )

    def _takes(self, option: str, value: object) -> bool:
        return option_needs(option, value) <= self._features

    def _has(self, option: str) -> bool:
        """An older server refuses an option that it does not know, even at its default."""
        allowed = OPTIONS.get(option, ())
        values = (allowed[0], allowed[-1]) if isinstance(allowed, range) else allowed
        return any(self._takes(option, v) and v != getattr(_DEFAULTS, option) for v in values)


def number_or_word(typed: str) -> int | str:
    typed = typed.strip().lower()
    return int(typed) if typed.isdecimal() and len(typed) < 10 else typed


def _check_table_field(field: str, value: int | str) -> None:
    if field == "turn_seconds":
        check_turn_seconds(value)
    elif value not in _STOPS[field]:
        raise Refusal("option_choice", option=field, choices=", ".join(map(str, _STOPS[field])))
