"""Choosing a PIN, and typing one."""

from collections.abc import Callable, Sequence

from loba_client.model.dialogs import Question
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_protocol.basics import Error
from loba_protocol.people import OwnClaim, SetPin, TryPin, checked_pin


def choose_pin(context: Context, why: Words = "") -> None:
    """Twice, since nobody would notice a slip before next week."""
    context.session.pin_offered = False

    def done() -> None:
        context.advice = Phrase("pin.saved")

    def check(first: str, second: str) -> None:
        if first == second:
            context.session.outbox.send(SetPin(first), done)
        else:
            choose_pin(context, Phrase("pin.differ"))

    def again(first: str) -> None:
        _ask(context, Phrase("pin.again"), [], lambda second: check(first, second))

    _ask(context, Phrase("pin.new"), [why or Phrase("pin.about")], again)


def try_pin(context: Context, claim: OwnClaim, why: Words = "") -> None:
    def refused(error: Error) -> None:
        if error.reason == "pin_wrong":
            try_pin(context, claim, refusal_phrase(error))
        else:
            context.notice = refusal_phrase(error)

    def send(pin: str) -> None:
        context.session.outbox.send(TryPin(pin), on_error=refused)

    _ask(context, Phrase("pin.of", name=claim.name), [why or Phrase("pin.or_wait")], send)


def _ask(context: Context, label: Words, why: Sequence[Words], then: Callable[[str], None]) -> None:
    """An empty answer calls it off."""

    def answer(typed: str) -> None:
        if typed.strip():
            then(checked_pin(typed))

    context.question = Question(label, answer, why, secret=True, digits=True)
