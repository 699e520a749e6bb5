"""Ask the player something on the way to a server, and wait for the answer."""

import asyncio
from collections.abc import Sequence
from functools import partial

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu, Question
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words


def tell(context: Context, words: Words) -> None:
    context.progress = words
    context.session.announce_change()


async def ask(
    context: Context,
    label: Words,
    why: Sequence[Words] = (),
    proposal: str = "",
    *,
    secret: bool = False,
) -> str:
    answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
    context.question = Question(label, answer.set_result, why, "", proposal, secret, required=True)
    try:
        tell(context, "")
        return await answer
    finally:
        context.question = None


async def pick(context: Context, about: Words, options: Sequence[Words], title: Words = "") -> int:
    answer: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    items = [Action(f"option:{n}", partial(answer.set_result, n), o) for n, o in enumerate(options)]
    title = title or Phrase("ask.title")
    menu = Menu("pick", title, lambda: items, about, numbered=True, required=True)
    context.question = None
    context.open(menu)
    try:
        tell(context, "")
        return await answer
    finally:
        context.close(menu)
