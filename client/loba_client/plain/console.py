"""The plain client: read one line at a time, as an answer or as a command."""

import asyncio
from functools import partial

from loba_client.model.client import Client
from loba_client.model.dialogs import Menu, Question
from loba_client.plain.commands import Commands
from loba_client.plain.lines import open_lines
from loba_client.plain.reporter import Reporter, listed_items
from loba_common.refusal import Refusal


class Console:
    def __init__(self, client: Client, *, ascii_only: bool = False) -> None:
        self._client = client
        self._reporter = Reporter(client, ascii_only=ascii_only)
        self._commands = Commands(client, self._reporter.tell)
        client.quit = _quit

    async def run(self) -> None:
        """Raises `EOFError` when the player quits or the input ends."""
        client, reporter = self._client, self._reporter
        with open_lines(self._completions) as lines:
            while True:
                while not self._ready_for_a_line():
                    reporter.news.clear()
                    await reporter.news.wait()
                try:
                    line = await lines.read(secret=bool(client.question and client.question.secret))
                except EOFError:
                    if client.question or isinstance(client.dialog, Menu):
                        raise
                    line = "quit"  # which asks first, if the server is ours
                self.obey(line)
                await asyncio.sleep(0)  # whoever asked acts on it before the next line is due

    def obey(self, line: str) -> None:
        if line.strip() or self._client.question:
            self._client.run(partial(self._follow, line))
            self._reporter.changed()

    def _follow(self, line: str) -> None:
        client, menu = self._client, self._reporter.take_menu()
        if asked := client.question:
            if line.strip() or asked.required or asked.proposal:
                client.answer(line)
            else:  # there is no Esc here
                client.question = None
            return
        if menu:
            items = {str(n): item for n, item in enumerate(listed_items(menu), 1)}
            if item := items.get(line.strip()):
                if client.dialog is not menu:
                    raise Refusal("stale")
                if item.set_typed:
                    client.question = Question(item.label, item.set_typed)
                else:
                    client.choose(menu, item)
                return
            if not menu.required:
                client.close(menu)
            if not self._commands.knows(line):
                raise Refusal("called_off")
        if client.session.stood_in_for:
            client.do("take_over")
        self._commands.run(line)
        return

    def _completions(self) -> list[str]:
        view = self._client.place.session.view
        return [*self._commands.names(), *dict.fromkeys(view.hand if view else ())]

    def _ready_for_a_line(self) -> bool:
        # A script's next line waits for the last one's answer, and so acts on what it led to.
        client, session = self._client, self._client.session
        asking = client.question or (isinstance(client.dialog, Menu) and not session.outbox.busy)
        waiting = session.outbox.busy or client.reviewing
        return bool(asking) or (session.welcome is not None and not waiting)


def _quit() -> None:
    raise EOFError
