"""A watcher takes a seat: before a game, in the middle of one, or for the rematch."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.lobby.terms import after_accepting
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.model.session.session import Session
from loba_client.texts import Phrase
from loba_common.table_moves import has_room, late_total
from loba_protocol.cast import names_a_bot
from loba_protocol.tables import AnswerAsk, AskSeat, SeatAsk


def actions(context: Context) -> Iterator[Action]:
    session, table = context.session, context.session.table
    if table is None or table.you is not None or not table.hosted:
        return
    sit = after_accepting(context, table.terms, context.sender(AskSeat(terms=table.terms)))
    if ask := own_ask(session):
        yield action("keep_watching", context.sender(AnswerAsk(ask.name, accept=False)))
    elif table.status == "playing":
        options = list(_options(context))
        about = Phrase("sit.about", name=session.names[table.host])
        if session.view and session.view.result is None:
            about = Phrase("sit.mid_hand", about=about)
        if table.terms.hints:
            about = Phrase("hint.joined", first=about, then=Phrase("terms.about_hints"))
        menu = partial(choose, context, Phrase("sit.title"), options, about, lambda: session.names)
        yield action("sit", menu, options and not table.kept, "ask_seat")
    elif table.status == "waiting":
        yield action("sit", sit, len(table.players) < table.seats)
    else:
        yield action("sit", sit, label="sit_next")


def own_ask(session: Session) -> SeatAsk | None:
    asks = session.table.asks if session.table else ()
    return next((ask for ask in asks if ask.name == session.name), None)


def _options(context: Context) -> Iterator[Action]:
    session, table, view = context.session, context.session.table, context.session.view
    if table is None or view is None:
        return

    def option(name: str, seat: int | None, label: Phrase, total: int, stakes: int) -> Action:
        chips = table.rules.stake * stakes
        label = Phrase("sit.staked" if chips else "sit.free", seat=label, total=total, n=chips)
        return Action(name, context.sender(AskSeat(seat, table.terms)), label)

    played = session.name in session.names
    for seat, player in enumerate(table.players):
        vacant = player.bot or (player.stand_in and not player.connected)
        if vacant and not view.out[seat] and (player.name == session.name or not played):
            stakes = 1 + (view.reentries[seat] if view.reentries else 0)
            label = Phrase("sit.own" if played else "sit.seat", name=player.name)
            if not (played or names_a_bot(player.name)):
                label, stakes = Phrase("sit.for_owner", name=player.owner or player.name), 0
            yield option(player.name, seat, label, view.scores[seat], stakes)
    if has_room(table.rules, view.scores, view.hand_no) and not (played or all(view.out)):
        yield option("new", None, Phrase("sit.new"), late_total(view.scores, view.out), 1)
