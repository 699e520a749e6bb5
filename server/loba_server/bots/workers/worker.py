"""The process in which the network thinks: a line of JSON in, a line of JSON out.

Whatever else it prints, such as a traceback, goes to the server's log.
"""

import signal
import sys
import traceback

from msgspec import json

from loba_common.advice import Advice, Level
from loba_common.events import Events
from loba_common.moves import Move
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.coach import hints
from loba_server.bots.levels.by_level import move_of
from loba_server.child_answers import give_answer


def _answer(rules: Rules, view: View, log: Events, level: Level | None) -> Advice | Move:
    """With no level, the question is for the coach."""
    return move_of(level, rules, view, log) if level else hints.advise(rules, view, log)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    questions, last_fault = json.Decoder(tuple[Rules, View, Events, Level | None]), ""
    # However the server ends, its end of the pipe closes, and this loop with it.
    for line in sys.stdin.buffer:
        try:
            answer = _answer(*questions.decode(line))
        except Exception:
            answer, fault = None, traceback.format_exc()
            if fault != last_fault:  # it tends to come again with every move
                print(last_fault := fault, end="", file=sys.stderr, flush=True)
        give_answer(answer)


if __name__ == "__main__":
    main()
