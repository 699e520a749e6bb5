"""The process in which `hard` thinks: a line of JSON in, a line of JSON out."""

import signal
import sys

from msgspec import json

from loba_common.events import Events
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots import coach, hard


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    questions = json.Decoder(tuple[Rules, View, Events])
    # However the server ends, its end of the pipe closes, and this loop with it.
    for line in sys.stdin.buffer:
        question = questions.decode(line)
        advice = coach.explain(*question, hard.turn(*question))
        sys.stdout.buffer.write(json.encode(advice) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
