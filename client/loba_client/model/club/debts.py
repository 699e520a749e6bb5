"""Who owes whom, tonight and from other nights, and marking a debt paid."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Page, Section
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_protocol.club import Debt, GetStandings, MarkPaid, Standings, UndoPaid


def sections(standings: Standings) -> Iterator[Section]:
    if standings.debts:
        yield Section(Phrase("standings.debts"), [_traced(d, debt_phrase) for d in standings.debts])
    if standings.earlier_debts:
        yield Section(
            Phrase("debts.earlier"),
            [_traced(d, dated_debt_phrase) for d in standings.earlier_debts],
        )


def open_page(context: Context) -> None:
    def content() -> list[Section]:
        nothing = Section(Phrase("standings.debts"), [Phrase("debts.none")])
        return list(sections(context.session.standings)) or [nothing]

    page = Page("debts", Phrase("standings.debts"), content, partial(payment_actions, context))
    context.session.outbox.send(GetStandings(), lambda: context.open(page))


def concern_me(context: Context) -> bool:
    standings, me = context.session.standings, context.session.name
    debts = (*standings.debts, *standings.earlier_debts)
    paid_to_me = any(debt.payee == me for debt in standings.paid_debts)
    return paid_to_me or any(me in (debt.payer, debt.payee) for debt in debts)


def payment_actions(context: Context) -> list[Action]:
    return [_mark_paid(context), _undo_paid(context)]


def _undo_paid(context: Context) -> Action:
    session = context.session
    items = [
        Action(
            debt.payer,
            context.sender(UndoPaid(debt.evening, debt.payer, debt.payee, debt.paid)),
            Phrase("debts.not_paid", debt=dated_debt_phrase(debt)),
        )
        for debt in session.standings.paid_debts
        if session.is_organizer or debt.payee == session.name
    ]
    return action("unpaid", partial(choose, context, Phrase("debts.which_not"), items), items)


def _mark_paid(context: Context) -> Action:
    session, standings = context.session, context.session.standings

    def item(debt: Debt, words: Phrase) -> Action:
        send = context.sender(MarkPaid(debt.evening, debt.payer, debt.payee, debt.chips))
        paid = Phrase("debts.has_paid", payer=debt.payer, payee=debt.payee, n=debt.chips)
        sure = confirmed(context, Action(debt.payer, send, paid, about=Phrase("debts.final")))
        return Action(debt.payer, sure.run, words)

    items = [
        item(debt, say(debt))
        for debts, say in (
            (standings.debts, debt_phrase),
            (standings.earlier_debts, dated_debt_phrase),
        )
        for debt in debts
        if session.is_organizer or debt.payee == session.name
    ]
    ask = partial(choose, context, Phrase("debts.which"), items)
    return action("paid", ask, items)


def debt_phrases(standings: Standings) -> list[Words]:
    return [*map(debt_phrase, standings.debts), *map(dated_debt_phrase, standings.earlier_debts)]


def _traced(debt: Debt, say: Callable[[Debt], Phrase]) -> Phrase:
    games = [f"#{game}" for game in debt.games]
    return Phrase("debts.from", debt=say(debt), games=games) if games else say(debt)


def debt_phrase(debt: Debt) -> Phrase:
    return Phrase("standings.debt", payer=debt.payer, payee=debt.payee, n=debt.chips)


def dated_debt_phrase(debt: Debt) -> Phrase:
    when = time.strftime("%Y-%m-%d", time.localtime(debt.since))
    return Phrase("debts.dated", debt=debt_phrase(debt), when=when)
