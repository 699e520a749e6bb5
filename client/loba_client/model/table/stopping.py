"""Proposing to stop a game and settle it, or to keep it for another night."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.model.table.wording import stop_phrase
from loba_client.texts import Phrase
from loba_protocol.tables import Propose, Vote


def actions(context: Context) -> Iterator[Action]:
    session, table = context.session, context.session.table
    if table and (proposal := table.proposal) and proposal.by == session.name:
        yield action("play_on", context.sender(Vote(proposal.ending, agree=False)))
    elif endings := list(_endings(context)):
        title = Phrase("stop.title")
        about = Phrase("stop.about_staked" if table and table.rules.stake else "stop.about")

        def basis() -> object:
            return session.view and (session.view.scores, session.view.winner)

        yield action("stop", partial(choose, context, title, endings, about, basis))


def _endings(context: Context) -> Iterator[Action]:
    table, view = context.session.table, context.session.view
    if table is None or view is None or view.seat is None or view.winner is not None:
        return
    if table.kept or table.proposal or not table.hosted:
        return
    people = (seat for seat, player in enumerate(table.players) if not player.bot)
    still_in = [seat for seat in people if not view.out[seat] or seat in view.offers]
    if view.seat in still_in or not still_in:
        about = stop_phrase(view, table)
        yield Action("settle", context.sender(Propose("stop")), Phrase("stop.settle"), about=about)
    if view.seat in still_in and context.venue != "solo":  # which is kept by quitting
        about = Phrase("stop.keep_about")
        yield Action("keep", context.sender(Propose("keep")), Phrase("stop.keep"), about=about)
