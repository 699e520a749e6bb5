"""In solo play, propose the next level of bots to whoever keeps winning."""

from contextlib import suppress
from functools import partial

from loba_client.model.actions import Action
from loba_client.model.lobby.solo import SoloWishes, sit_down
from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.texts import Phrase
from loba_common.advice import LEVELS, Level
from loba_common.refusal import Refusal
from loba_protocol.cast import CAST
from loba_protocol.club import Games, ListGames
from loba_protocol.tables import TableInfo

WINS, OUT_OF = 3, 4


class SoloLadder:
    """For the end of a game that the player has won."""

    def __init__(self, context: Context, table: TableInfo) -> None:
        self._context, self._table = context, table
        self.proposal: Action | None = None
        with suppress(Refusal):
            context.session.outbox.ask(ListGames(), Games, self._weigh, lambda _: None)

    def _weigh(self, games: Games) -> None:
        names = self._context.session.names

        def rung(players: tuple[str, ...] | list[str]) -> int:
            return max(
                (LEVELS.index(CAST[name]) for name in players if name in CAST),
                default=-1,
            )

        now, me = rung(names), names[self._table.you or 0]
        latest = [row for row in games.games if me in row.players and rung(row.players) == now]
        wins = sum(row.winner == me for row in latest[:OUT_OF])
        if wins >= WINS and 0 <= now < len(LEVELS) - 1:
            level = Phrase(f"level.{LEVELS[now + 1]}")
            about = Phrase("cast.winning", wins=wins, n=len(latest[:OUT_OF]), level=level)
            step_up = partial(self._step_up, LEVELS[now + 1])
            self.proposal = Action(
                "step_up", step_up, Phrase("cast.step_up", level=level), about=about
            )
            self._context.session.note(Entry(about))

    def _step_up(self, level: Level) -> None:
        table = self._table
        self._context.settings.remember(solo_level=level)
        bots = len(table.players) - 1
        sit_down(self._context, SoloWishes(table.preset, bots, level, table.rules.max_hands))
