"""Put what a later server may say into words that this release has, before a frame is checked."""

from collections.abc import Callable
from typing import Any, get_args

import msgspec

from loba_common.advice import Level, Why
from loba_common.events import Event
from loba_common.melds import Seat
from loba_common.moves import AnyMove, Move
from loba_common.refusal import Refusal
from loba_common.rules import Rules, check_option, contradiction
from loba_protocol.framing import Frame

_EVENT_KINDS = tuple(event.__struct_config__.tag for event in get_args(Event))
_STATUSES = ("waiting", "playing", "finished")
_PLAINEST_REASON = {"meld": "meld", "lay_off": "lay_off", "discard": "throw_weakest"}


def softened(frame: Frame) -> Frame | None:
    """None if nothing of use is left. What is malformed, and not just new, stays to be refused."""
    frame = dict(frame)
    if isinstance(events := frame.get("events"), list):
        frame["events"] = [
            e for e in events if isinstance(e, dict) and e.get("kind") in _EVENT_KINDS
        ]
    match frame:
        case {"type": "welcome" | "presets", "presets": dict(presets)}:
            frame["presets"] = known = {k: v for k, v in presets.items() if _reads(v, Rules)}
            if known and frame.get("default_preset") in [*presets.keys() - known.keys()]:
                frame["default_preset"] = next(iter(known))
        case {"type": "table", "rules": dict()}:
            _set_aside_unknown_rules(frame)
            frame = _or(frame, "status", _STATUSES, "playing" if frame.get("game") else "waiting")
            _each(frame, "players", lambda player: _or(player, "level", get_args(Level), "normal"))
        case {"type": "game", "rules": dict(), "moves": list(moves)}:
            _set_aside_unknown_rules(frame)
            if not _reads(moves, list[tuple[Seat, AnyMove]]):
                frame |= {"moves": [], "more": False}
                frame["unknown_rules"].append("moves")
        case {"type": "tables"}:
            _each(frame, "tables", _row)
        case {"type": "table_listed", "row": row}:
            frame["row"] = _row(row)
        case {"type": "tournament", "plan": plan}:
            frame["plan"] = _or(plan, "bots", get_args(Level), "normal")
        case {"type": "left"}:
            frame = _or(frame, "why", ("left", "removed", "closed", "broken", "kept"), "closed")
        case {"type": "hint", "advice": {"move": move} as advice}:
            if not _reads(move, Move):
                return None
            if not _reads(advice.get("runner_up"), Move | None):
                advice = advice | {"runner_up": None}
            drawing = "draw_stock" if move.get("source") == "stock" else "take_cheap"
            plainest = _PLAINEST_REASON.get(move["type"], drawing)
            frame["advice"] = _or(advice, "why", get_args(Why), plainest)
    return frame


def _reads(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def _set_aside_unknown_rules(frame: Frame) -> None:
    rules = frame["rules"]
    known = {option: value for option, value in rules.items() if _is_known(option, value)}
    # The default in place of an unknown value may contradict another option.
    clashing = contradiction(msgspec.structs.asdict(Rules()) | known) or {}
    frame["rules"] = {option: value for option, value in known.items() if option not in clashing}
    frame["unknown_rules"] = [option for option in rules if option not in frame["rules"]]


def _is_known(option: str, value: object) -> bool:
    try:
        check_option(option, value)
    except Refusal:
        return False
    return True


def _or(record: Any, field: str, known: tuple[str, ...], instead: str) -> Any:
    word = record.get(field) if isinstance(record, dict) else None
    return record | {field: instead} if isinstance(word, str) and word not in known else record


def _each(frame: Frame, field: str, soften: Callable[[Any], Any]) -> None:
    if isinstance(frame.get(field), list):
        frame[field] = list(map(soften, frame[field]))


def _row(row: Any) -> Any:
    return _or(row, "status", _STATUSES, "playing")
