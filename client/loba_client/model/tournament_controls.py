"""The organizer's controls of a tournament."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.context import Context
from loba_client.model.dialogs import Menu
from loba_client.model.new_tournament import NewTournament
from loba_client.model.tournament_status import TournamentStatus
from loba_client.texts import Phrase
from loba_protocol.features import TOURNAMENTS
from loba_protocol.text import BOT_NAMES
from loba_protocol.tournaments import RunTournament, SignUp, Step, Withdraw


def menu(context: Context) -> Menu:
    def stage() -> object:
        status = context.session.tournament
        return status and (status.news.number, status.news.round, status.news.stage)

    # It closes when the stage changes, since its items then mean something else.
    return Menu("run_tournament", Phrase("cup.title"), lambda: list(items(context)), basis=stage)


def new_tournament(context: Context) -> Action:
    may = _organizes(context) and _running(context) is None
    return action("new_tournament", lambda: context.open(NewTournament(context).menu), may)


def next_round(context: Context) -> Action:
    status = _running(context)
    news = status.news if status else None
    send = context.sender(RunTournament("next", news.round if news else None))
    if news is None or news.stage not in ("sign_up", "break"):
        return action("next_round", send, False)
    if news.round == news.plan.rounds:
        return action("next_round", send, label="start_final")
    if news.round:
        return action("next_round", send)
    start = action("next_round", send, label="first_round")
    sure = Action("start", send, Phrase("run.start", n=len(news.standings)))
    about = start._replace(about=Phrase("run.start_about"))
    return about._replace(run=partial(_choose, context, about, [sure]))


def items(context: Context) -> Iterator[Action]:
    yield from (each for each in (new_tournament(context), next_round(context)) if each.open)
    if (status := _running(context)) is None:
        return
    news = status.news
    more_rounds = news.round < news.plan.rounds + news.plan.final

    def step(name: str, step: Step, *, sure: bool = False) -> Action:
        send = context.sender(RunTournament(step, news.round))
        item = Action(name, send, Phrase(f"run.{name}"), about=Phrase(f"run.{name}_about"))
        return item._replace(run=partial(_choose, context, item, [item])) if sure else item

    if news.stage == "seated":
        yield step("deal", "next")
    elif news.stage == "playing" and news.held:
        yield step("release", "next")
    if news.round and more_rounds and not news.held:
        yield step("hold", "hold")
    yield from _entrants(context, status)
    if news.stage == "playing" and not news.time_up:
        yield step("time", "time", sure=True)
    if news.stage != "playing":
        yield step("end" if status.scored else "call_off", "end", sure=True)
    elif more_rounds:
        yield step("last_round", "end", sure=True)


def _entrants(context: Context, status: TournamentStatus) -> Iterator[Action]:
    listing, entries = context.session.listing, status.news.standings
    playing = [entry.name for entry in entries if not entry.withdrawn]
    withdrawn = [entry.name for entry in entries if entry.withdrawn]
    around = [*listing.people, *(name for row in listing.tables.values() for name in row.players)]
    others = {*withdrawn, *(around if status.takes_newcomers else ())} - {*playing, *BOT_NAMES}
    for name, request, names in (("add", SignUp, others), ("drop", Withdraw, playing)):
        choices = [
            Action("entrant", context.sender(request(each)), each)
            for each in sorted(names, key=str.casefold)
        ]
        item = Action(name, lambda: None, Phrase(f"run.{name}"), about=Phrase(f"run.{name}_about"))
        if choices:
            yield item._replace(run=partial(_choose, context, item, choices))


def _choose(context: Context, about: Action, choices: list[Action]) -> None:
    items = [Action("cancel", lambda: None, Phrase("host.nothing")), *choices]
    context.open(Menu(about.name, about.label, lambda: items, about.about, basis=lambda: None))


def _organizes(context: Context) -> bool:
    welcome = context.session.welcome
    among_people = context.venue in ("visiting", "hosting") and context.session.has(TOURNAMENTS)
    return welcome is not None and welcome.organizer and among_people


def _running(context: Context) -> TournamentStatus | None:
    status = context.session.tournament
    return status if status and status.running and _organizes(context) else None
