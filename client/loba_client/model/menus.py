"""The small menus: leaving, settings, bots and past games."""

from collections.abc import Sequence
from functools import partial

from loba_client.model import stopping
from loba_client.model.actions import Action, action
from loba_client.model.context import Context
from loba_client.model.dialogs import Menu
from loba_client.model.replay import Replay
from loba_client.model.wording import game_phrase
from loba_client.texts import LANGUAGES, Phrase, Words, refusal_phrase
from loba_common.advice import LEVELS, Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_protocol.cast import next_bot
from loba_protocol.club import Games, GetReview, ListGames, PastGame
from loba_protocol.lobby import Leave
from loba_protocol.tables import AddBot


def ways_out(context: Context) -> Menu:
    session = context.session
    may_leave = session.table and context.venue != "tutorial" and not session.trouble
    return _are_you_sure(context, *([_leaving(context)] if may_leave else []), _quitting(context))


def leave_if_sure(context: Context) -> None:
    leaving = _leaving(context)
    if _in_a_game(context):
        context.open(_are_you_sure(context, leaving))
    else:
        leaving.run()


def quit_if_sure(context: Context) -> None:
    if context.venue == "hosting":
        context.open(_are_you_sure(context, _quitting(context)))
    else:
        context.quit()


def _are_you_sure(context: Context, *ways: Action) -> Menu:
    items = [Action("stay", lambda: None, Phrase("leave.stay")), *ways]
    if ways[0].name != "quit" and context.venue != "solo":
        stops = (each for each in stopping.actions(context) if each.name == "stop")
        items += (each._replace(label=Phrase("leave.stop")) for each in stops)
    stops_server = context.venue == "hosting" and ways[-1].name == "quit"
    about = Phrase("leave.host_warning" if stops_server else "leave.question")
    return Menu("leaving", Phrase("leave.title"), lambda: items, about)


def _in_a_game(context: Context) -> bool:
    table = context.session.table
    if table is None or table.you is None:
        return False
    playing = table.status == "playing" or (table.status == "waiting" and not table.hosted)
    return playing and context.venue != "tutorial" and not table.kept


def _leaving(context: Context) -> Action:
    table, leave = context.session.table, context.sender(Leave())
    if table is None or not _in_a_game(context):
        return Action("leave", leave, Phrase("leave.table"))
    if not table.hosted:
        out = (view := context.session.view) and view.out[table.you or 0]
        return Action(
            "leave" if out else "abandon", leave, Phrase("leave.table" if out else "cup.walk_out")
        )
    view = context.session.view
    if view and view.out[table.you or 0] and view.seat not in view.offers:
        return Action("leave", leave, Phrase("leave.out"))
    if sum(not player.bot for player in table.players) == 1:  # a game ends with its last person
        if view and view.pot and (view.hand_no > 1 or view.result):
            return Action("abandon", leave, Phrase("leave.settle"))
        return Action("abandon", leave, Phrase("leave.abandon"))
    return Action("leave", leave, Phrase("leave.seat"))


def _quitting(context: Context) -> Action:
    kind = "host" if context.venue == "hosting" else "keep" if _in_a_game(context) else "quit"
    return Action("quit", context.quit, Phrase(f"leave.{kind}"))


def settings(context: Context) -> Menu:
    def item(name: str, values: Sequence[object]) -> Action:
        held = context.settings
        now = held.language if name == "language" else getattr(held.now, name)

        def adjust(step: int) -> None:
            held.remember(**{name: values[(values.index(now) + step) % len(values)]})

        label, value = Phrase(f"prefs.{name}"), _setting_words(name, now)
        return Action(name, partial(adjust, 1), label, value=value, adjust=adjust)

    def items() -> list[Action]:
        return [item(*choice) for choice in context.settings.choices.items()]

    title, about = Phrase("prefs.title"), Phrase("prefs.about")
    return Menu("settings", title, items, about, form=True, basis=lambda: None)


def _setting_words(name: str, value: object) -> Words:
    if isinstance(value, bool):
        return Phrase("value.on" if value else "value.off")
    return LANGUAGES[str(value)] if name == "language" else Phrase(f"{name}.{value}")


def bots(context: Context) -> Menu:
    session = context.session

    def item(level: Level) -> Action:
        label: Words = Phrase(f"level.{level}")
        if len(session.names) < MAX_SEATS:
            name = next_bot(level, tuple(session.names))
            label = Phrase("cast.new", level=label, name=name)
            for record in (row for row in session.standings.all_time if row.name == name):
                label = Phrase("cast.record", bot=label, wins=record.wins, n=record.games)
        return Action(level, context.sender(AddBot(level)), label, about=Phrase(f"bots.{level}"))

    items = list(map(item, LEVELS))
    return Menu("bots", Phrase("bots.title"), lambda: items, proposed=1, numbered=True)


def history(context: Context, games: Games) -> Menu:
    items = [
        Action(f"game:{row.game}", partial(open_replay, context, row.game), game_phrase(row))
        for row in games.games
    ]
    if games.more:
        older = context.sender(ListGames(games.games[-1].game))
        items.append(Action("older", older, Phrase("history.older")))
    return Menu("history", Phrase("history.title"), lambda: items, Phrase("history.about"))


def review_action(context: Context, game: int, when: object = True) -> Action:
    def ask() -> None:
        context.session.outbox.send(GetReview(game))
        context.reviewing = True

    return action("review", ask, when)


def open_replay(context: Context, game: int) -> None:
    def show(record: PastGame) -> None:
        try:
            context.open(Replay(record, review_action(context, game)))
        except Refusal:
            context.notice = refusal_phrase(Refusal("damaged_game"))

    context.session.fetch_game(game, show)
