"""Questions that wait for an answer. None interrupts a turn with a dialog."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from loba_client.model.actions import Action
from loba_client.model.club.result import open_result
from loba_client.model.lobby.terms import terms_sentence
from loba_client.model.people import claims
from loba_client.model.people.pins import choose_pin
from loba_client.model.session.choosing import confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.session import Session
from loba_client.model.table.sitting_down import own_ask
from loba_client.model.table.wording import stop_phrase
from loba_client.texts import Phrase, Words
from loba_protocol.lobby import Leave
from loba_protocol.requests import Request
from loba_protocol.tables import AcceptTerms, AnswerAsk, Vote

PIN_OFFER = "pin"


class Prompt(Struct, frozen=True):
    about: object  # stays the same for as long as it is the same question
    words: Phrase
    yes: Action
    no: Action


def current(context: Context) -> Prompt | None:
    return None if context.session.trouble else next(_all(context), None)


def pending(session: Session) -> list[Words]:
    """How the player's own request stands: for a seat, or for the game to stop."""
    if (table := session.table) is None:
        return []
    if table.proposal and session.name not in table.proposal.awaited:
        return [Phrase("stop.waiting", names=table.proposal.awaited)]
    if (ask := own_ask(session)) is None:
        return []
    if not ask.accepted:
        return [Phrase("sit.waiting", name=session.names[table.host])]
    return [Phrase("sit.accepted" if table.status == "playing" else "sit.next_game")]


def _all(context: Context) -> Iterator[Prompt]:
    session, table, view = context.session, context.session.table, context.session.view

    def prompt(about: object, words: Phrase, *answers: tuple[str, Phrase, Request]) -> Prompt:
        yes, no = (Action(name, context.sender(sent), label) for name, label, sent in answers)
        return Prompt(about, words, yes, no)

    if table and table.you is not None and not table.players[table.you].accepted:
        yield prompt(
            table.commitment,
            Phrase("terms.asked", terms=terms_sentence(table.terms)),
            ("agree", Phrase("terms.agree"), AcceptTerms(table.terms)),
            ("refuse", Phrase("terms.refuse"), Leave()),
        )
    yield from _about_claims(context)
    among_people = context.venue in ("visiting", "hosting")
    if session.pin_offered and among_people and (view is None or view.winner is not None):
        skip = partial(setattr, session, "pin_offered", False)
        yes = Action("pin", partial(choose_pin, context), Phrase("pin.accept"))
        yield Prompt(PIN_OFFER, Phrase("pin.offer"), yes, Action("later", skip, Phrase("pin.skip")))
    if view is None or view.winner is not None:
        yield from _about_results(context)
    if table is None or view is None or view.seat is None:
        return
    if (proposal := table.proposal) and session.names[view.seat] in proposal.awaited:
        stop = proposal.ending == "stop"
        outcome = stop_phrase(view, table) if stop else ""
        yield prompt(
            (proposal.ending, proposal.by),
            Phrase("stop.asked" if stop else "stop.asked_keep", name=proposal.by, outcome=outcome),
            ("agree", Phrase("stop.agree"), Vote(proposal.ending, agree=True)),
            ("refuse", Phrase("stop.refuse"), Vote(proposal.ending, agree=False)),
        )
    for ask in table.asks if session.is_host else ():
        if not ask.accepted:
            whose = next((name for at, name in enumerate(session.names) if at == ask.seat), "")
            yield prompt(
                ask,
                Phrase("sit.asked" if whose else "sit.asked_new", name=ask.name, whose=whose),
                ("allow", Phrase("sit.allow", name=ask.name), AnswerAsk(ask.name, accept=True)),
                ("deny", Phrase("sit.deny"), AnswerAsk(ask.name, accept=False)),
            )


def _about_results(context: Context) -> Iterator[Prompt]:
    waiting = context.session.standings.to_confirm
    later = partial(context.results_seen.update, [row.game for row in waiting])
    for row in waiting:
        if row.game not in context.results_seen:
            yield Prompt(
                ("result", row.game),
                Phrase("result.asked", game=row.game, name=row.winner),
                Action("confirm", partial(open_result, context, row.game), Phrase("result.see")),
                Action("later", later, Phrase("pin.skip")),
            )


def _about_claims(context: Context) -> Iterator[Prompt]:
    if context.session.is_organizer:
        if claims.unseen(context):
            yield Prompt(
                "claims",
                Phrase("claim.waiting", n=len(context.session.claims)),
                Action("confirm", partial(claims.open_list, context), Phrase("claim.see")),
                Action("later", partial(claims.mark_seen, context), Phrase("pin.skip")),
            )
        return
    for claim in context.session.claims:
        agree, refuse = (context.sender(claims.answer_to(claim, accept=a)) for a in (True, False))
        names = {"name": claim.name, "owner": claim.asked_for}
        if claim.table:
            words = Phrase("claim.seat", **names)
            yes = Action("allow", agree, Phrase("claim.give_seat"))
        else:
            words = Phrase("claim.yours", device=claim.device or Phrase("own.unnamed"), **names)
            about = Phrase("claim.mine_about", **names)
            yes = confirmed(context, Action("allow", agree, Phrase("claim.mine"), about=about))
        about_whom = claim.name, claim.asked_for
        yield Prompt(about_whom, words, yes, Action("deny", refuse, Phrase("claim.deny")))
