"""The terminal's keys, by action, as `aria-keyshortcuts` names them."""

from loba_client.keys import KEYS as _TERMINALS

_NAMES = {"enter": "Enter", "tab": "Tab", "escape": "Escape"}
_NAMES |= {way: f"Arrow{way.title()}" for way in ("left", "right", "up", "down")}

# The chat has a panel here, whose button names its own key.
KEYS = {action: _NAMES.get(key, key) for action, key in _TERMINALS.items() if action != "talk"}
KEYS["take_over"] = "Enter"
