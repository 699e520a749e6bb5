"""What this release of the server has, as it is listed in `welcome`."""

from typing import get_args

from loba_common.moves import AnyMove
from loba_common.rules import OPTIONS

WEB = "web"  # left out by a server that serves no page

FEATURES: tuple[str, ...] = (
    *(WEB, "move_code", "claims", "tls", "profile", "organizer", "night", "screen", "chat_history"),
    *(
        "review",
        "level:sharp",
        "memory_aids",
        "rule_sets",
        "tournaments",
        "season",
        "book",
        "hosting",
    ),
    *(f"move:{move.__struct_config__.tag}" for move in get_args(AnyMove)),
    *(f"rule:{option}" for option, values in OPTIONS.items() if isinstance(values, range)),
    *(
        f"rule:{o}={v}"
        for o, values in OPTIONS.items()
        if isinstance(values, tuple)
        for v in values
    ),
)
