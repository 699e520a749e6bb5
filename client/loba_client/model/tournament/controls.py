"""The organizer's controls of a tournament."""

from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu, Question
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.tournament_status import TournamentStatus
from loba_client.model.tournament.new_tournament import NewTournament
from loba_client.texts import Phrase
from loba_protocol.organizer import Oversee, Overview
from loba_protocol.text import checked_name
from loba_protocol.tournaments import RunTournament, SignUp, Step, Withdraw


def open_controls(context: Context) -> None:
    """With no tournament running, all there is to do is to open one."""
    context.open(menu(context) if _running(context) else NewTournament(context).menu)


def menu(context: Context) -> Menu:
    stage = partial(_stage, context)
    return Menu(
        "run_tournament", Phrase("tournament.title"), lambda: [*_items(context)], basis=stage
    )


def _stage(context: Context) -> object:
    """A menu closes when this changes, since its items then mean something else."""
    news = context.session.tournament.news if context.session.tournament else None
    return news and (news.number, news.round, news.stage, news.time_up, news.held)


def new_tournament(context: Context) -> Action:
    may = _organizes(context) and _running(context) is None
    return action("new_tournament", lambda: context.open(NewTournament(context).menu), may)


def next_round(context: Context) -> Action:
    status = _running(context)
    news = status.news if status else None
    send = context.sender(RunTournament("next", news.round if news else None))
    if news is None or news.stage not in ("sign_up", "break"):
        return action("next_round", send, False)
    final, first = news.round == news.plan.rounds, not news.round
    start = action(
        "next_round",
        send,
        label="start_final" if final else "first_round" if first else "next_round",
    )
    if not (first or news.busy):
        return start
    late = Phrase("run.start_about" if news.plan.rounds > 1 else "run.start_only")
    about = Phrase("run.interrupts", names=news.busy) if news.busy else late
    label = Phrase("run.start", n=len(news.standings)) if first else start.label
    ask = partial(
        choose, context, Phrase("tournament.title"), [Action("start", send, label)], about
    )
    return start._replace(run=ask)


def _items(context: Context) -> Iterator[Action]:
    yield from (each for each in (new_tournament(context), next_round(context)) if each.open)
    if (status := _running(context)) is None:
        return
    news = status.news
    more_rounds = news.round < news.plan.rounds + news.plan.final

    def step(name: str, step: Step, *, sure: bool = False) -> Action:
        item = _item(name, context.sender(RunTournament(step, news.round)))
        return confirmed(context, item, partial(_stage, context)) if sure else item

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
    entries, session = status.news.standings, context.session
    playing = {entry.name for entry in entries if not entry.withdrawn}
    withdrawn = {entry.name for entry in entries} - playing

    def pick(item: Action, request: type[SignUp | Withdraw], names: set[str]) -> None:
        ordered = sorted(names, key=str.casefold)
        choices = (Action("entrant", context.sender(request(name)), name) for name in ordered)
        choose(context, item.label, choices, item.about)

    def pick_a_guest(overview: Overview) -> None:
        connected = {guest.name for guest in overview.guests if guest.address}
        pick(add, SignUp, connected - playing if status.takes_newcomers else connected & withdrawn)

    def enter(typed: str) -> None:
        for name in [checked_name(each) for each in typed.split(",") if each.strip()]:
            session.outbox.send(SignUp(name))

    add = _item("add", partial(session.outbox.ask, Oversee(), Overview, pick_a_guest))
    drop: Action = _item("drop", lambda: pick(drop, Withdraw, playing))
    if status.takes_newcomers or withdrawn:
        yield add
    if status.takes_newcomers and status.news.plan.real_cards != "none":
        ask = Question(Phrase("pad.names"), enter)
        yield _item("enter", partial(setattr, context, "question", ask))
    if playing:
        yield drop


def _item(name: str, run: Callable[[], object]) -> Action:
    return Action(name, run, Phrase(f"run.{name}"), about=Phrase(f"run.{name}_about"))


def _organizes(context: Context) -> bool:
    welcome = context.session.welcome
    among_people = context.venue in ("visiting", "hosting")
    return welcome is not None and welcome.organizer and among_people


def _running(context: Context) -> TournamentStatus | None:
    status = context.session.tournament
    return status if status and status.running and _organizes(context) else None
