"""Requests on their way to the server. A move survives a broken link, and is made once."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple, Protocol, TypeAlias

from loba_common.refusal import Refusal
from loba_protocol.basics import Error
from loba_protocol.requests import Request

OnOk: TypeAlias = Callable[[], None]
OnError: TypeAlias = Callable[[Error], None]


class Wire(Protocol):
    def send(self, request: Request, **extra: int) -> None: ...


class _Sent(NamedTuple):
    request: Request
    seq: int | None
    on_ok: OnOk | None
    on_error: OnError | None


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
        if self.wire is None:
            raise Refusal("offline")
        request_id = next(self._ids)
        self._unanswered[request_id] = _Sent(request, seq, on_ok, on_error)
        self.wire.send(request, id=request_id, **({} if seq is None else {"seq": seq}))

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
            self.send(sent.request, sent.on_ok, sent.on_error, sent.seq)
