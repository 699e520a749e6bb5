"""How a helper process answers the server. Apart from `children`, so that it loads no trio."""

import sys

from msgspec import json

ANSWER_MARK = b"\x1e"


def give_answer(answer: object) -> None:
    """For the child. If the server has gone, this fails, and so ends the process."""
    sys.stdout.buffer.write(ANSWER_MARK + json.encode(answer) + b"\n")
    sys.stdout.buffer.flush()
