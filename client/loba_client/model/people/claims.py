"""Confirming that somebody is who they say: the organizer's list of all who wait."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.people import AnswerClaim, Claim


def answer_to(claim: Claim, *, accept: bool) -> AnswerClaim:
    return AnswerClaim(claim.name, accept, claim.asked_for)


def unseen(context: Context) -> list[Claim]:
    return [claim for claim in context.session.claims if _key(claim) not in context.claims_seen]


def mark_seen(context: Context) -> None:
    context.claims_seen = set(map(_key, context.session.claims))


def open_list(context: Context) -> None:
    """It stays open, and a row keeps its place when it is done, so none moves under a finger."""
    session = context.session
    rows = {_key(c): c for c in sorted(session.claims, key=lambda c: c.asked_for.casefold())}
    confirmed: set[tuple[str, str]] = set()

    def confirm(claim: Claim) -> None:
        session.outbox.send(answer_to(claim, accept=True), partial(confirmed.add, _key(claim)))

    def items() -> Iterator[Action]:
        waiting = {_key(claim): claim for claim in session.claims}
        rows.update(waiting)
        mark_seen(context)
        yield Action("cancel", lambda: context.close(menu), Phrase("host.nothing"))
        for key, claim in rows.items():
            state = "row" if key in waiting else "row_done" if key in confirmed else "row_gone"
            label = Phrase(f"claim.{state}", name=claim.name, owner=claim.asked_for)
            run = partial(confirm, claim) if key in waiting else lambda: None
            yield Action(claim.name, run, label, about=_whence(claim))
        yield Action("deny", partial(_turn_down, context), Phrase("claim.turn_down"))

    title, about = Phrase("claim.list"), Phrase("claim.list_about")
    menu = Menu("claims", title, lambda: list(items()), about, form=True, basis=lambda: None)
    context.open(menu)


def _turn_down(context: Context) -> None:
    items = (
        Action(
            claim.name,
            context.sender(answer_to(claim, accept=False)),
            Phrase("claim.row_no", name=claim.name, owner=claim.asked_for),
            about=_whence(claim),
        )
        for claim in context.session.claims
    )
    choose(context, Phrase("organizer.who"), items)


def _whence(claim: Claim) -> Phrase:
    key = "claim.from" if claim.address else "claim.from_away"
    return Phrase(key, device=claim.device or Phrase("own.unnamed"), address=claim.address)


def _key(claim: Claim) -> tuple[str, str]:
    return claim.name, claim.asked_for
