"""Put a terminal's input together into whole keys, so that no piece of one is taken for a command.

prompt-toolkit hands over a sequence that it does not know, or that comes in two parts, letter by
letter. It reads Alt-s as Esc and `s`, and on Windows an emoji as its two surrogates.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

ESC = "\x1b"
# Comes before a key whose first byte was already passed on as Esc.
NOT_AN_ESCAPE = Keys.ControlF24
WITH_ALT = Keys.ControlF23  # its data is the key that Alt was held with

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# ECMA-48's control sequences and strings, with the oddities of X10 mice, Linux's console and rxvt.
_WHOLE = re.compile(
    r"\x1b\x1b?(?:\[M...|\[\[[A-E]|\[\d+\$|\[(?![M\[])[0-?]*[ -/]*[@-~]|O[\d;]*[ -/:<-~]"
    r"|[\]P_][^\x07\x1b]*(?:\x07|\x1b\\))",
    re.DOTALL,
)
_BEGUN = re.compile(r"\x1b\x1b?(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[\d;]*)", re.DOTALL)
_STRING_BEGUN = re.compile(r"\x1b+(?:[\]P_][ -~]*\x1b?)?")
# What a keypad sends in application mode, and Esc where a terminal spells it out.
_ALSO_KNOWN = {
    f"\x1bO{sent}": key for sent, key in zip("pqrstuvwxyMk", "0123456789\r+", strict=True)
}
_ALSO_KNOWN["\x1b[27u"] = ESC
_LATE_SECONDS = 2  # `O` is a command too, so only this soon after Esc is it the rest of a key


class WholeKeys(Input):
    def __init__(self, source: Input) -> None:
        self._source = source
        self._pending = ""
        self._escaped_at: float | None = None  # if Esc was the last thing to come

    def read_keys(self) -> list[KeyPress]:
        keys: list[KeyPress] = []
        for press in (*self._source.read_keys(), *self._source.flush_keys()):
            if press.key in (Keys.BracketedPaste, Keys.WindowsMouseEvent):
                keys += [*self._whole_keys(), press]
            elif press.data:
                keys += self._rejoin(press.data[0])
                self._pending += press.data
        return [*keys, *self._whole_keys()]

    def flush_keys(self) -> list[KeyPress]:
        """After a short silence. Half a control sequence goes on waiting for its other half."""
        if not _STRING_BEGUN.fullmatch(self._pending):
            return []
        pending, self._pending = self._pending, ""
        if pending.strip(ESC):
            return []
        self._escaped_at = time.monotonic()
        return [KeyPress(Keys.Escape, ESC) for _ in pending]

    def _rejoin(self, char: str) -> list[KeyPress]:
        at, self._escaped_at = self._escaped_at, None
        if at is None or not (
            char == "[" or (char == "O" and time.monotonic() - at < _LATE_SECONDS)
        ):
            return []
        self._pending = ESC
        return [KeyPress(NOT_AN_ESCAPE, "")]

    def _whole_keys(self) -> Iterator[KeyPress]:
        while text := self._pending:
            if text.startswith(_PASTE_START):
                pasted, ended, rest = text.removeprefix(_PASTE_START).partition(_PASTE_END)
                if not ended:
                    return
                self._pending = rest
                yield KeyPress(Keys.BracketedPaste, pasted)
            elif length := _first_key(text):
                self._pending = text[length:]
                yield from _meaning(text[:length])
            else:
                return

    def fileno(self) -> int:
        return self._source.fileno()

    def typeahead_hash(self) -> str:
        return self._source.typeahead_hash()

    @property
    def closed(self) -> bool:
        return self._source.closed

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._source.detach()


def joined_surrogates(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")


def _first_key(text: str) -> int:
    """Its length, or 0 while more of it may come."""
    if "\ud800" <= text[0] <= "\udbff":
        return len(text[1:2]) and 1 + ("\udc00" <= text[1] <= "\udfff")
    if text[0] != ESC:
        return 1
    if whole := _WHOLE.match(text):
        return whole.end()
    if _BEGUN.fullmatch(text) or _STRING_BEGUN.fullmatch(text):
        return 0
    if broken := _BEGUN.match(text):
        return broken.end()
    return 1 if text[1] == ESC else 2  # Esc held down, or Alt with a key


def _meaning(sent: str) -> list[KeyPress]:
    """Nothing, unless it is exactly one key."""
    if len(sent) == 2 and sent[0] == ESC:
        return [KeyPress(WITH_ALT, sent[1])]
    keys: list[KeyPress] = []
    Vt100Parser(keys.append).feed_and_flush(_ALSO_KNOWN.get(sent) or joined_surrogates(sent))
    return keys if len(keys) == 1 else []
