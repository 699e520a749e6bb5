"""The real full-screen client at the fullest table, on this terminal."""

import asyncio

from loba_client.tui.terminal import Terminal
from loba_common import view_of
from loba_protocol.lobby import Chat
from tests.support.scenes import FIFTEEN_MELDS, LONG_NAMES, full_table
from tests.support.stage import WELCOME, Deaf, offline_client, table_for


async def main():
    terminal = Terminal(offline_client())
    session = terminal.client.session
    game = full_table(FIFTEEN_MELDS, "6s 7s 8s 2h 8h Jc 3d 9d Qh joker", phase="play")
    talk = [Chat(LONG_NAMES[0], "that 10♠ was mine")] * 20
    session.connected(Deaf())
    for message in (WELCOME, table_for(game, LONG_NAMES), view_of(game, 0), *talk):
        session.receive(message)
    await terminal.run()


asyncio.run(main())
