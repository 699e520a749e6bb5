"""The list of past games, and opening one's replay or review."""

import time
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.model.session.past_game import fetch_game
from loba_client.texts import Phrase, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol.cast import names_a_bot
from loba_protocol.club import GameRow, Games, GetReview, ListGames, PastGame


def list_games(context: Context, before: int | None = None) -> None:
    context.session.outbox.ask(ListGames(before), Games, partial(_show_games, context))


def _show_games(context: Context, games: Games) -> None:
    items = [
        Action(f"game:{row.game}", partial(open_replay, context, row.game), game_phrase(row))
        for row in games.games
    ]
    if not items:
        context.advice = Phrase("history.none")
        return
    if games.more:
        older = partial(list_games, context, games.games[-1].game)
        items.append(Action("older", older, Phrase("history.older")))
    context.open(Menu("history", Phrase("history.title"), lambda: items, Phrase("history.about")))


def review_action(context: Context, game: int, when: object = True) -> Action:
    def ask() -> None:
        context.session.outbox.send(GetReview(game))
        context.reviewing = True

    return action("review", ask, when)


def open_replay(context: Context, game: int) -> None:
    def show(past: PastGame) -> None:
        try:
            context.open(Replay(past, review_action(context, game)))
        except Refusal:
            context.notice = refusal_phrase(Refusal("damaged_game"))

    fetch_game(context.session.outbox, game, show)


def game_phrase(row: GameRow) -> Phrase:
    line = Phrase(
        "history.row",
        game=row.game,
        when=time.strftime("%Y-%m-%d %H:%M", time.localtime(row.ended)),
        winner=row.winner,
        names=[name for name in row.players if name not in row.winner.split(", ")],
        n=row.hands,
    )
    among_people = sum(not names_a_bot(name) for name in row.players) > 1
    return Phrase("history.coached", row=line) if row.coached and among_people else line
