"""Who owes whom, tonight and from other nights, and marking a debt paid."""

import time
from collections.abc import Sequence
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_common.nights import night_of
from loba_protocol.club import Debt, MarkPaid, UndoPaid


def lines(debts: Sequence[Debt]) -> list[Words]:
    def traced(debt: Debt) -> Phrase:
        games = [f"#{game}" for game in debt.games]
        return Phrase("debts.from", debt=phrase(debt), games=games) if games else phrase(debt)

    return list(map(traced, debts))


def payment_actions(context: Context, shown: Sequence[Debt]) -> list[Action]:
    return [_mark_paid(context, shown), _undo_paid(context)]


def _undo_paid(context: Context) -> Action:
    session = context.session
    items = [
        Action(
            debt.payer,
            context.sender(UndoPaid(debt.evening, debt.payer, debt.payee, debt.paid)),
            Phrase("debts.not_paid", debt=phrase(debt)),
        )
        for debt in session.standings.paid_debts
        if session.is_organizer or debt.payee == session.name
    ]
    return action("unpaid", partial(choose, context, Phrase("debts.which_not"), items), items)


def _mark_paid(context: Context, debts: Sequence[Debt]) -> Action:
    def item(debt: Debt) -> Action:
        send = context.sender(MarkPaid(debt.evening, debt.payer, debt.payee, debt.chips))
        paid = Phrase("debts.has_paid", payer=debt.payer, payee=debt.payee, n=debt.chips)
        sure = confirmed(context, Action(debt.payer, send, paid, about=Phrase("debts.final")))
        return Action(debt.payer, sure.run, phrase(debt))

    session = context.session
    items = [item(debt) for debt in debts if session.is_organizer or debt.payee == session.name]
    return action("paid", partial(choose, context, Phrase("debts.which"), items), items)


def phrase(debt: Debt) -> Phrase:
    """With its date, unless it is tonight's."""
    owes = Phrase("standings.debt", payer=debt.payer, payee=debt.payee, n=debt.chips)
    night = night_of(debt.since) if debt.since else None
    if night in (None, night_of(int(time.time()))):
        return owes
    return Phrase("debts.dated", debt=owes, when=str(night))
