"""A table's options, and the presets."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct, structs

from loba_common.arguments import one_of, whole_number
from loba_common.refusal import Refusal

MIN_SEATS, MAX_SEATS = 2, 5
HAND_SIZE = 9
BLOCKED_AFTER_TURNS = 200


class Rules(Struct, frozen=True, cache_hash=True):
    """The defaults are the `basic` preset.

    A stored game lacks any option that was added after it, so a new option's default must be
    the way the game was played before.
    """

    ace: Literal["high", "low", "both"] = "high"
    min_escalera: Annotated[int, Meta(ge=3, le=4)] = 3
    max_jokers: Annotated[int, Meta(ge=1, le=2)] = 1
    end_joker: Literal["fixed", "slides"] = "fixed"
    pierna_suits: Literal["any", "three"] = "any"
    take: Literal["free", "play", "meld"] = "free"
    number_cards: Literal["zero", "face"] = "zero"
    ace_points: Annotated[int, Meta(ge=1, le=50)] = 10
    joker_points: Annotated[int, Meta(ge=1, le=50)] = 10
    bonus: Literal["last_card", "whole_hand", "none"] = "last_card"
    limit: Annotated[int, Meta(ge=10, le=1000)] = 101
    max_hands: Annotated[int, Meta(ge=0, le=100)] = 0
    stake: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    reentry: Literal["staked", "always"] = "staked"
    reentry_score: Literal["zero", "highest"] = "zero"
    max_reentries: Annotated[int, Meta(ge=0, le=99)] = 99
    joker_swap: Literal["no", "yes"] = "no"
    jokers_touch: Literal["yes", "no"] = "yes"
    pierna_jokers: Annotated[int, Meta(ge=0, le=1)] = 0
    last_discard: Literal["optional", "required"] = "optional"
    bonus_points: Annotated[int, Meta(ge=1, le=50)] = 10
    leader: Literal["after_dealer", "winner"] = "after_dealer"
    ending: Literal["last_in", "first_out"] = "last_in"
    joker_upcard: Literal["stays", "buried"] = "stays"
    turn: Literal["draw", "sheet"] = "draw"

    def __post_init__(self) -> None:
        for option, allowed in OPTIONS.items():
            value = getattr(self, option)
            if not isinstance(allowed, range):
                one_of(option, value, allowed)
            elif type(value) is not int or value not in allowed:
                structs.force_setattr(self, option, whole_number(option, value, allowed))
        if pair := contradiction(structs.asdict(self)):
            raise ValueError(" contradicts ".join(f"{o}={v!r}" for o, v in pair.items()))


# The bonus for playing the last card could never be earned.
CONTRADICTIONS = ({"last_discard": "required", "bonus": "last_card"},)


def contradiction(values: Mapping[str, object]) -> dict[str, str] | None:
    """Two options, with their values, that cannot both hold."""
    return next((pair for pair in CONTRADICTIONS if pair.items() <= values.items()), None)


def _allowed_values(hint: Any) -> range | tuple[str, ...]:
    if get_origin(hint) is Literal:
        return get_args(hint)
    bounds = get_args(hint)[1]
    return range(bounds.ge, bounds.le + 1)


OPTIONS = {
    option: _allowed_values(hint)
    for option, hint in get_type_hints(Rules, include_extras=True).items()
}

PRESETS = {
    "basic": Rules(),
    "argentina": Rules(
        ace="both",
        end_joker="slides",
        pierna_suits="three",
        take="meld",
        number_cards="face",
        bonus="whole_hand",
        reentry="always",
        reentry_score="highest",
        max_reentries=2,
    ),
    "sheet": Rules(turn="sheet"),
}


def with_options(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """The rules with some options changed; refuses an unknown option or value, or a clash."""
    for option, value in changes.items():
        check_option(option, value)
    if pair := contradiction({**structs.asdict(rules), **changes}):
        (option, value), (other, other_value) = pair.items()
        raise Refusal(
            "option_clash", option=option, value=value, other=other, other_value=other_value
        )
    return structs.replace(rules, **changes)


def check_option(option: str, value: object) -> None:
    allowed = OPTIONS.get(option)
    if allowed is None:
        raise Refusal("unknown_option", option=option)
    if isinstance(allowed, range):
        if type(value) is not int or value not in allowed:
            raise Refusal("option_range", option=option, low=allowed[0], high=allowed[-1])
    elif value not in allowed:
        raise Refusal("option_choice", option=option, choices=", ".join(allowed))
