"""With no address given: join the only server on the LAN, or ask what to do."""

from collections.abc import Awaitable, Callable

from loba_client.model.session.context import Context, Venue
from loba_client.net.address import Address, parse_address
from loba_client.net.questions import ask, pick, tell
from loba_client.net.reconnect import Reconnector
from loba_client.texts import Phrase, ProblemError, Words
from loba_protocol.discovery import Answer

_OWN_GAMES: dict[str, Venue] = {"solo": "solo", "tutorial": "tutorial", "host_game": "hosting"}


async def choose_server(
    context: Context, join: Callable[[Address], Awaitable[Reconnector]]
) -> Reconnector | Venue:
    from loba_client.net.discovery import find_servers

    trouble: Words | None = None
    while True:
        tell(context, Phrase("find.looking"))
        try:
            found = await find_servers()
        except ProblemError as problem:
            found, trouble = [], problem.words
        try:
            if len(found) == 1 and trouble is None:
                return await join(found[0][0])
            choices: dict[Words, str] = {_listed(*each): str(each[0]) for each in found}
            if last := context.settings.now.last_server:
                choices[Phrase("find.last", address=last)] = last
            ways = ("address", *_OWN_GAMES, "again")
            choices |= {Phrase(f"find.{way}"): f"/{way}" for way in ways}
            about = trouble or Phrase("find.several" if found else "find.none")
            choice = list(choices.values())[await pick(context, about, list(choices))]
            trouble = None
            if choice[1:] in _OWN_GAMES:
                return _OWN_GAMES[choice[1:]]
            if choice == "/address":
                return await join(parse_address(await ask(context, Phrase("ask.address"))))
            if choice != "/again":
                return await join(parse_address(choice))
        except ProblemError as problem:
            trouble = problem.words


def _listed(address: Address, answer: Answer) -> Phrase:
    key = "find.locked" if answer.locked else "find.server" if answer.players else "find.empty"
    return Phrase(
        key, name=answer.name, address=str(address), names=answer.players, n=answer.online
    )
