"""A table's rules, in sentences."""

from collections.abc import Iterator

from msgspec import structs

from loba_client.texts import Phrase, Words
from loba_common.rules import Rules
from loba_protocol.tables import TableInfo

_MEAN_NONE_AT_ZERO = ("max_hands", "stake", "turn_seconds", "max_reentries", "pierna_jokers")


_USUAL = Rules()


_RARE = (
    *("turn", "ending", "joker_swap", "last_discard"),
    *("pierna_jokers", "jokers_touch", "leader", "joker_upcard"),
)


def rule_sentence(option: str, value: int | str, bonus: int = _USUAL.bonus_points) -> Phrase:
    if isinstance(value, str):
        return Phrase(f"rule.{option}_{value}", n=bonus)
    if value == 0 and option in _MEAN_NONE_AT_ZERO:
        return Phrase(f"rule.{option}_none")
    return Phrase(f"rule.{option}", n=value)


def value_words(option: str, value: int | str) -> Words:
    if value == 0 and option in _MEAN_NONE_AT_ZERO:
        return Phrase("value.endless" if option == "max_hands" else "value.none")
    return Phrase(f"value.{value}") if isinstance(value, str) else str(value)


def rule_sentences(table: TableInfo) -> Iterator[Phrase]:
    rules = table.rules
    hints = "on" if table.terms.hints else "alone" if table.hints else "off"
    # The terms come first, since a small screen has room for only a few.
    values: dict[str, int | str] = {"stake": rules.stake} if rules.stake else {}
    values |= {"hints": hints} if table.terms.hints else {}
    values |= _worth_telling(rules) | {"hints": hints, "turn_seconds": table.turn_seconds}
    if not table.memory_aids:
        values["memory_aids"] = "off"
    yield from (
        rule_sentence(option, value, rules.bonus_points) for option, value in values.items()
    )


def _worth_telling(rules: Rules) -> dict[str, int | str]:
    """Rare house rules come early where they hold, and are left out where they do not."""
    values: dict[str, int | str] = structs.asdict(rules)
    idle = {"bonus_points", *(o for o in _RARE if values[o] == getattr(_USUAL, o))}
    if rules.turn == "sheet":
        idle.add("take")
    if rules.ending == "first_out" and not rules.max_hands:
        idle.add("max_hands")
    unstaked = rules.reentry == "staked" and not rules.stake
    if unstaked or not rules.max_reentries or rules.ending == "first_out":
        idle |= {"reentry", "reentry_score"}
        values["max_reentries"] = 0
    order = ("turn", "max_hands", "ending", "limit", *_RARE, "stake", "take", *values)
    return {option: values[option] for option in order if option not in idle}


def how_to_play(rules: Rules = _USUAL) -> list[Phrase]:
    turn = Phrase("how.turn_sheet" if rules.turn == "sheet" else "how.turn")
    pierna = Phrase("how.pierna_joker" if rules.pierna_jokers else "how.pierna")
    rest = (Phrase(f"how.{topic}") for topic in ("escalera", "lay_off", "scoring"))
    return [Phrase("how.aim"), turn, pierna, *rest]
