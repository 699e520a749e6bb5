"""What is on a table, live or in a replay."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from loba_client.model.session.memory_aids import MemoryAids
from loba_client.model.session.narration import Entry
from loba_client.model.sheets import Row, Sheet
from loba_client.texts import Phrase, Words
from loba_common.events import Event
from loba_common.view import View
from loba_protocol.lobby import Chat
from loba_protocol.tables import Player


class Scene(NamedTuple):
    view: View
    players: Sequence[Player]
    events: Sequence[Event]
    aids: MemoryAids
    sheet: Sequence[Row]
    log: Sequence[Entry]
    log_scroll: int = 0
    talk: bool = False  # whether there is anyone to talk to
    lit: Collection[object] = ()  # the melds that the chosen cards fit, or that a hint names
    taking: bool = False
    lesson: Phrase | None = None
    said: Mapping[str, Chat] = {}  # just now, by name

    @property
    def scores(self) -> Sheet:
        return Sheet(self.names, self.sheet, self.view.scores)

    @property
    def names(self) -> list[Words]:
        me = self.view.seat
        return [Phrase("tag.you") if at == me else p.name for at, p in enumerate(self.players)]
