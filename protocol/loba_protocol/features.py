"""What a client or a server may understand beyond the first release, and what a game needs."""

from collections.abc import Iterable
from typing import get_args

from loba_common.moves import AnyMove
from loba_common.rules import OPTIONS, Rules
from loba_protocol.cast import SHARP

WEB = "web"
MOVE_CODE = "move_code"
CLAIMS = "claims"
ORGANIZER = "organizer"
NIGHT = "night"
SCREEN = "screen"
CHAT_HISTORY = "chat_history"
PROVE = "prove"
REVIEW = "review"
RULE_SETS = "rule_sets"
MEMORY_AIDS = "memory_aids"
TOURNAMENTS = "tournaments"
SEASON = "season"

# What the first release reads. Never edit these two: the features of rules follow from them.
_FIRST_MOVES = ("draw", "meld", "lay_off", "discard", "undo", "ready", "reenter")
_FIRST_OPTIONS: dict[str, range | tuple[str, ...]] = {
    "ace": ("high", "low", "both"),
    "min_escalera": range(3, 5),
    "max_jokers": range(1, 3),
    "end_joker": ("fixed", "slides"),
    "pierna_suits": ("any", "three"),
    "take": ("free", "play", "meld"),
    "number_cards": ("zero", "face"),
    "ace_points": range(1, 51),
    "joker_points": range(1, 51),
    "bonus": ("last_card", "whole_hand", "none"),
    "limit": range(10, 1001),
    "max_hands": range(101),
    "stake": range(1_000_001),
    "reentry": ("staked", "always"),
    "reentry_score": ("zero", "highest"),
    "max_reentries": range(100),
}
_DEFAULTS = Rules()


def option_needs(option: str, value: object) -> frozenset[str]:
    """Nothing for a new option at its default, which is how the first release plays."""
    if value == getattr(_DEFAULTS, option) or value in _FIRST_OPTIONS.get(option, ()):
        return frozenset()
    return frozenset({f"rule:{option}={value}" if isinstance(value, str) else f"rule:{option}"})


def rules_need(rules: Rules) -> frozenset[str]:
    return frozenset().union(*(option_needs(name, getattr(rules, name)) for name in OPTIONS))


def moves_need(kinds: Iterable[type[AnyMove]]) -> frozenset[str]:
    tags = {kind.__struct_config__.tag for kind in kinds}
    return frozenset(f"move:{tag}" for tag in tags if tag not in _FIRST_MOVES)


_OF_OPTIONS = {
    feature
    for option, allowed in OPTIONS.items()
    for value in ((allowed[0], allowed[-1]) if isinstance(allowed, range) else allowed)
    for feature in option_needs(option, value)
}

# All that this release has.
FEATURES: tuple[str, ...] = (
    WEB,
    MOVE_CODE,
    CLAIMS,
    ORGANIZER,
    NIGHT,
    SCREEN,
    CHAT_HISTORY,
    PROVE,
    REVIEW,
    SHARP,
    MEMORY_AIDS,
    RULE_SETS,
    TOURNAMENTS,
    SEASON,
    *sorted(_OF_OPTIONS | moves_need(get_args(AnyMove))),
)
