"""Looking through a replay, line by line."""

import asyncio
from collections.abc import Callable

from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.plain import reports
from loba_client.texts import Phrase
from loba_common.refusal import Refusal


class ReplayCommands:
    def __init__(self, client: Client, tell: Callable[..., None]) -> None:
        self._client = client
        self._tell = tell
        self._tick: asyncio.TimerHandle | None = None

    def step(self, by: int) -> None:
        self._replay.step(by)
        self._show()

    def jump(self, hand_no: int) -> None:
        self._replay.jump(hand_no)
        self._show()

    def follow(self, typed: str) -> None:
        """With no name, all hands are open again."""
        names = [name.casefold() for name in self._replay.names]
        if typed and typed.casefold() not in names:
            raise Refusal("needs_one_of", choices=", ".join(self._replay.names))
        self._replay.following = names.index(typed.casefold()) if typed else None
        self._show()

    def run(self, pace: str) -> None:
        replay = self._replay
        replay.pace = pace
        replay.run_or_pause()
        self._tell(Phrase("replay.until_a_command"))
        self._wait(replay)

    def pause(self) -> None:
        if self._tick:
            self._tick.cancel()
        if isinstance(replay := self._client.dialog, Replay):
            replay.running = False

    @property
    def _replay(self) -> Replay:
        if not isinstance(replay := self._client.dialog, Replay):
            raise Refusal("no_replay")
        return replay

    def _wait(self, replay: Replay) -> None:
        if seconds := replay.seconds_to_next_step:
            self._tick = asyncio.get_running_loop().call_later(seconds, self._run_on, replay)

    def _run_on(self, replay: Replay) -> None:
        replay.run_on()
        self._tell(*(entry.words for entry in replay.story(1)))
        self._wait(replay)

    def _show(self) -> None:
        self._tell(*reports.replay_step(self._replay, self._client.settings.now.order))
