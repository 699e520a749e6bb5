"""What a player can do about the others at their table."""

from collections.abc import Iterator

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.choosing import confirmed
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_common.refusal import Refusal
from loba_protocol.requests import Request
from loba_protocol.tables import GiveSeat, Readmit, Remove, RemoveWatcher, StandIn


def offers(context: Context) -> Iterator[Action]:
    session = context.session
    table, view, hosting = session.table, session.view, session.is_host
    if table is None:
        return

    def offer(label: Phrase, request: Request, warning: Words = "") -> Action:
        item = Action("seat", context.sender(request), label, about=warning)
        return confirmed(context, item, lambda: session.names) if warning else item

    going_on = table.status != "finished" and not table.kept
    others = [each for each in enumerate(table.players) if table.you not in (None, each[0])]
    for seat, player in others:
        if view and view.winner is None and not (player.bot or player.stand_in or table.kept):
            awaited = seat in view.waiting if view.result else seat == view.turn
            if awaited or (hosting and not player.connected):
                yield offer(Phrase("host.stand_in", name=player.name), StandIn(seat))
        for name in table.watchers if hosting and going_on and not player.connected else ():
            label = Phrase("host.give", name=player.name, to=name)
            warning = Phrase("host.give_about", name=player.name, to=name)
            yield offer(label, GiveSeat(seat, name), warning)
    if not hosting:
        return
    for_good = Phrase("host.remove_about")
    playing_on = Phrase("host.remove_playing") if table.status == "playing" else ""
    protected = () if session.is_organizer else table.protected
    for seat, player in (each for each in others if each[1].name not in protected):
        if (table.status == "waiting" or not player.bot) and not table.kept:
            label = Phrase("host.remove", name=player.name)
            yield offer(label, Remove(seat), "" if player.bot else playing_on or for_good)
    for name in (each for each in table.watchers if each not in protected):
        yield offer(Phrase("host.remove", name=name), RemoveWatcher(name), for_good)
    for name in (each for each in table.removed if each not in protected):
        yield offer(Phrase("host.readmit", name=name), Readmit(name))


def manage(context: Context) -> None:
    session, items = context.session, list(offers(context))
    if not items:
        raise Refusal("bad_seat" if session.table else "not_at_a_table")
    items.insert(0, Action("cancel", lambda: None, Phrase("host.nothing")))
    about = Phrase("host.about" if session.is_host else "host.about_guest")
    # It names seats by number, so it closes whenever the seating changes.
    context.open(
        Menu("manage", Phrase("host.title"), lambda: items, about, basis=lambda: session.table)
    )
