"""Requests on their way to the server. A move survives a broken link, and is made once."""

from collections.abc import Callable
from itertools import count
from typing import Any, Protocol, TypeAlias, TypeVar

from loba_common.refusal import Refusal
from loba_protocol.basics import Error
from loba_protocol.errors import error_for
from loba_protocol.requests import Request

Reply = TypeVar("Reply")
OnOk: TypeAlias = Callable[[], None]
OnError: TypeAlias = Callable[[Error], None]


class Wire(Protocol):
    def send(self, request: Request, **extra: int) -> None: ...


class _Sent:
    def __init__(
        self, request: Request, seq: int | None, on_ok: OnOk | None, on_error: OnError | None
    ) -> None:
        self.request, self.seq, self.on_ok, self.on_error = request, seq, on_ok, on_error
        self.awaits: type | None = None  # the kind of reply that is still to come
        self.reply: Any = None


class RequestQueue:
    def __init__(self) -> None:
        self.wire: Wire | None = None
        self._ids = count(1)
        self._unanswered: dict[int, _Sent] = {}
        self._interrupted: _Sent | None = None

    @property
    def busy(self) -> bool:
        return bool(self._unanswered)

    def send(
        self,
        request: Request,
        on_ok: OnOk | None = None,
        on_error: OnError | None = None,
        seq: int | None = None,
    ) -> None:
        self._send(_Sent(request, seq, on_ok, on_error))

    def ask(
        self,
        request: Request,
        kind: type[Reply],
        on_reply: Callable[[Reply], None],
        on_error: OnError | None = None,
    ) -> None:
        """For a request that brings a message of this kind ahead of its `ok`."""

        def done() -> None:
            if sent.reply is not None:
                on_reply(sent.reply)
            elif on_error:
                on_error(error_for(Refusal("internal")))

        sent = _Sent(request, None, done, on_error)
        sent.awaits = kind
        self._send(sent)

    def heard(self, message: object) -> None:
        """Requests are answered in order, so a reply is for the first that awaits its kind."""
        for sent in self._unanswered.values():
            if sent.awaits is type(message):
                sent.awaits, sent.reply = None, message
                return

    def accepted(self, request_id: int) -> None:
        sent = self._unanswered.pop(request_id, None)
        if sent and sent.on_ok:
            sent.on_ok()

    def refused(self, error: Error) -> bool:
        """Whether the request's sender has dealt with the error."""
        sent = None if error.id is None else self._unanswered.pop(error.id, None)
        if sent and sent.on_error:
            sent.on_error(error)
        return bool(sent and sent.on_error)

    def disconnect(self) -> None:
        moves = (sent for sent in self._unanswered.values() if sent.seq is not None)
        self._interrupted = next(moves, self._interrupted)
        self._unanswered.clear()
        self.wire = None

    def resume(self, seq: int | None) -> None:
        """Send the interrupted move again, if the game is still where it was decided."""
        sent, self._interrupted = self._interrupted, None
        if sent and sent.seq == seq:
            self._send(sent)

    def _send(self, sent: _Sent) -> None:
        if self.wire is None:
            raise Refusal("offline")
        request_id = next(self._ids)
        self._unanswered[request_id] = sent
        seq = {} if sent.seq is None else {"seq": sent.seq}
        self.wire.send(sent.request, id=request_id, **seq)
