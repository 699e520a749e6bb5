"""Opening a finished game's replay or review."""

from loba_client.model.actions import Action, action
from loba_client.model.club.replay import Replay
from loba_client.model.session.context import Context
from loba_client.model.session.past_game import fetch_game
from loba_client.texts import refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol.club import GetReview, PastGame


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
