"""The real `loba-client` on pipes, of this checkout or another, driven as a person would."""

import queue
import re
import subprocess
import sys
import threading

from tests.support.real_server import PATIENCE_SECONDS, ROOT, environment

_PROMPT = r"(Your turn|Type 'meld')|Type '(ready)'|(Which play)"
# Released versions do not say what to type.
_RELEASED_HINTS = {
    "draw from the stock": "draw",
    "take the discard and meld": "take",
    "take the discard": "take",
    "throw": "discard",
    "meld": "meld",
    "lay": "lay",
}


def account(home, root=ROOT):
    """The environment of an English-speaking user whose files are all under `home`."""
    inherited = {key: value for key, value in environment(root).items() if key[:3] != "LC_"}
    return inherited | {
        "LANG": "C.UTF-8",
        "LOGNAME": "login",
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "data"),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / "data"),
    }


class PipedClient:
    def __init__(self, home, *flags, root=ROOT, wrapper=()):
        self.output, self._released = "", root != ROOT
        self.process = subprocess.Popen(
            [*wrapper, sys.executable, "-m", "loba_client", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=account(home, root),
        )
        self._lines, self._unread = queue.Queue(), []
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        """Ends the input, at which the client must leave in good order."""
        try:
            if not failure:
                self.process.stdin.close()
                self.output += "".join(iter(self._next_line, ""))
                assert self.process.wait(PATIENCE_SECONDS) == 0, self.output
        finally:
            self.process.kill()
            self.process.wait()

    def type(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def until(self, pattern):
        """Reads on to the next line that matches."""
        while line := self._next_line():
            self.output += line
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"{pattern!r} never came:\n{self.output}")

    def look_ahead(self, pattern):
        """Like `until`, but the lines are left to be read, since one may be a prompt."""
        read = self.output
        self.until(pattern)
        self._unread[:0], self.output = self.output[len(read) :].splitlines(keepends=True), read

    def draw(self):
        """Waits for the turn, draws, and gives the hand."""
        while self.until("Your turn|Type '(ready)'")[1]:  # a bot can go out at once
            self.type("ready")
        self.type("draw")
        return self.hand()

    def hand(self):
        return self.until(r"Your hand: (.*) \(")[1]

    def play_to_the_end(self):
        """Follows the coach through a game without re-entries, whose deals must check out."""
        self.play_until("Type 'rematch'")
        assert self.until("Deals verified|The deals match|WARNING")[0] == "Deals verified"

    def play_until(self, end):
        while (prompt := self.until(f"{_PROMPT}|{end}")).lastindex:
            if prompt[1] and self._released:
                self.type("hint")
                hint = self.until(f"Hint: ({'|'.join(_RELEASED_HINTS)})(.*?):")
                self.type(_RELEASED_HINTS[hint[1]] + hint[2])
            elif prompt[1]:
                self.type("hint")
                self.until("Hint: ")
                self.type(self.until("Type: (.*)")[1])
            else:
                self.type(prompt[2] or "1")

    def _next_line(self):
        if self._unread:
            return self._unread.pop(0)
        try:
            return self._lines.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            raise AssertionError(f"The client fell silent:\n{self.output}") from None

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put("")
