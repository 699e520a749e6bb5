"""Bringing phones in: inviting a friend, and moving to another device."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Page, Section
from loba_client.model.lobby.terms import terms_sentence
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_protocol.lobby import Terms
from loba_protocol.people import GetMoveCode, MoveCode


def actions(context: Context) -> Iterator[Action]:
    yield action("invite", context.opener(invitation), context.session.invites)
    yield action("move", partial(ask_for_move_code, context), when=False)  # on the own page


def ask_for_move_code(context: Context) -> None:
    context.session.outbox.ask(GetMoveCode(), MoveCode, partial(show_move_code, context))


def link_to(context: Context, fragment: str = "") -> str:
    """What follows the `#` stays in the browser: it reaches no log."""
    site = context.session.public_url or f"http://{context.session.friends_address}"
    return f"{site}/#{fragment}" if fragment else f"{site}/"


def invitation(context: Context) -> Page:
    def sections() -> Iterator[Section]:
        table = context.session.table
        link = link_to(context, f"table={table.table}" if table else "")
        title = Phrase("invite.table", n=table.table) if table else Phrase("invite.lobby")
        terminal = Phrase("invite.terminal", address=context.session.friends_address)
        terms = [terms_sentence(table.terms)] if table and table.terms != Terms() else []
        ways: list[Words] = [Phrase("invite.wifi"), link, terminal]
        if context.session.public_url:
            ways = [Phrase("invite.afar"), link]
        yield Section(title, [*terms, *ways], qr=link)

    return Page("invite", Phrase("invite.title"), sections)


def show_move_code(context: Context, given: MoveCode) -> None:
    link = link_to(context, f"code={given.code}") if context.session.invites else ""
    lines = [
        Phrase("move.scan" if link else "move.type"),
        Phrase("move.lasts", n=max(1, given.seconds // 60)),
    ]
    section = Section(Phrase("move.code", code=given.code), lines, qr=link)
    context.open(Page("move", Phrase("move.title"), lambda: [section]))
