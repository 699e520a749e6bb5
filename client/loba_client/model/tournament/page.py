"""What a player can do about the tournament, and its page."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.posters import share_period
from loba_client.model.dialogs import Page, Section
from loba_client.model.lobby.rule_words import rule_sentence
from loba_client.model.lobby.terms import after_accepting
from loba_client.model.session.context import Context
from loba_client.model.session.session import Session
from loba_client.model.session.tournament_status import TournamentStatus
from loba_client.model.tournament.controls import menu, new_tournament, next_round
from loba_client.texts import Phrase, Words
from loba_protocol.book import Period
from loba_protocol.lobby import Terms
from loba_protocol.tournaments import Placing, SignUp, TournamentPlan, Withdraw


def tournament_actions(context: Context) -> Iterator[Action]:
    status, table = context.session.tournament, context.session.table
    in_a_game = table is not None and (
        table.status == "playing" or (not table.hosted and table.status == "waiting")
    )
    yield action(
        "tournament", context.opener(tournament_page), status and (status.running or not in_a_game)
    )
    if not in_a_game:  # there, they are only on the page
        yield from _own_actions(context)
        yield new_tournament(context)


def tournament_status_lines(session: Session) -> list[Words]:
    """For a player who is waiting for the tournament to go on."""
    outlook = session.tournament.outlook() if session.tournament else None
    return [outlook] if outlook else []


def tournament_facts(session: Session) -> list[Words]:
    """For the heading of one of its tables."""
    status, table = session.tournament, session.table
    if status is None or table is None or table.hosted or not status.running:
        return []
    return [status.round_name, *filter(None, [status.clock])]


def _own_actions(context: Context) -> Iterator[Action]:
    status = context.session.tournament
    terms = Terms(status.news.plan.rules.stake, status.news.plan.hints) if status else Terms()
    sign_up = after_accepting(context, terms, context.sender(SignUp()), Phrase("terms.each_game"))
    yield action("sign_up", sign_up, status and status.may_sign_up)
    yield action("withdraw", context.sender(Withdraw()), status and status.signed_up)
    yield next_round(context)


def tournament_page(context: Context) -> Page:
    def sections() -> Iterator[Section]:
        if status := context.session.tournament:
            lines = [status.clock, status.own_place, status.outlook() if status.running else None]
            yield Section(status.headline, [line for line in lines if line])
            yield _standings(status)
            yield Section(Phrase("tournament.format"), list(_plan_phrases(status.news.plan)))

    def page_actions() -> Iterator[Action]:
        yield from _own_actions(context)
        if (status := context.session.tournament) and status.scored:
            period = Period("tournament", status.news.number)
            yield action("share", partial(share_period, context, period))
        controls = menu(context)
        yield action("run_tournament", partial(context.open, controls), controls.items())

    return Page("tournament", Phrase("tournament.title"), sections, page_actions)


def _standings(status: TournamentStatus) -> Section:
    entries, staked = status.news.standings, status.news.plan.rules.stake > 0
    if not status.scored:
        names = Phrase("tournament.names", names=[entry.name for entry in entries] or ["-"])
        return Section(Phrase("tournament.players"), [names])
    columns = [
        "tournament.points",
        "standings.wins",
        "tournament.a_hand",
        *["standings.chips"] * staked,
    ]
    rows, in_words = [], []
    for place, entry in enumerate(entries, 1):
        name, figures = f"{place}. {entry.name}", _figures(entry)
        rows.append((name, *figures[: len(columns)]))
        words = Phrase(
            "tournament.row", name=name, n=entry.points, wins=entry.wins, a_hand=figures[2]
        )
        in_words.append(
            Phrase("tournament.row_chips", row=words, chips=figures[3]) if staked else words
        )
    notes = {
        "tournament.finalists": [entry.name for entry in entries if entry.final_place],
        "tournament.withdrew": [entry.name for entry in entries if entry.withdrawn],
    }
    lines = [Phrase(key, names=names) for key, names in notes.items() if names]
    return Section(Phrase("panel.standings"), lines, [*map(Phrase, columns)], rows, in_words)


def _figures(entry: Placing) -> tuple[str, ...]:
    a_hand = f"{entry.points_a_hand:.1f}" if entry.hands else "-"
    return str(entry.points), str(entry.wins), a_hand, f"{entry.chips:+}"


def _plan_phrases(plan: TournamentPlan) -> Iterator[Phrase]:
    yield Phrase("tournament.length", n=plan.rounds, hands=plan.rules.max_hands, preset=plan.preset)
    if plan.final:
        yield Phrase("tournament.final_on")
    if plan.minutes:
        yield Phrase("tournament.minutes_on", n=plan.minutes)
    if plan.bots:
        yield Phrase("tournament.bots_on")
    if plan.real_cards != "none":
        yield Phrase(f"real.{plan.real_cards}_about")
    if plan.rules.stake:
        yield rule_sentence("stake", plan.rules.stake)
    if plan.hints:
        yield Phrase("terms.about_hints")
    yield Phrase("tournament.scoring")
    yield Phrase("tournament.ties")
    yield Phrase("tournament.absence")
