"""What a player can do about the other seats at their table."""

from collections.abc import Iterator

from loba_client.model.actions import Action
from loba_client.model.context import Context
from loba_client.model.dialogs import Menu
from loba_client.texts import Phrase
from loba_common.refusal import Refusal
from loba_protocol import requests as rq


def offers(context: Context) -> Iterator[tuple[Phrase, rq.Request]]:
    table, view, hosting = context.session.table, context.session.view, context.session.is_host
    if table is None:
        return
    others = [each for each in enumerate(table.players) if table.you not in (None, each[0])]
    for seat, player in others:
        if view and view.winner is None and not (player.bot or player.stand_in):
            awaited = seat in view.waiting if view.result else seat == view.turn
            if awaited or (hosting and not player.connected):
                yield Phrase("host.stand_in", name=player.name), rq.StandIn(seat)
        for name in table.watchers if hosting and not player.connected else ():
            yield Phrase("host.give", name=player.name, to=name), rq.GiveSeat(seat, name)
    for seat, player in others:
        if hosting and (table.status == "waiting" or not player.bot):
            yield Phrase("host.remove", name=player.name), rq.Remove(seat)


def manage(context: Context) -> None:
    session = context.session
    items = [Action("seat", context.sender(request), label) for label, request in offers(context)]
    if not items:
        raise Refusal("bad_seat" if session.table else "not_at_a_table")
    items.insert(0, Action("cancel", lambda: None, Phrase("host.nothing")))
    about = Phrase("host.about" if session.is_host else "host.about_guest")
    # It names seats by number, so it closes whenever the seating changes.
    context.open(
        Menu("manage", Phrase("host.title"), lambda: items, about, basis=lambda: session.table)
    )
