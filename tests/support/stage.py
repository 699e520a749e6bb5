"""A window at a prepared table. The real rules answer its moves; there is no server."""

import asyncio

from msgspec.structs import replace

from loba_client.launch.launcher import Launcher
from loba_client.launch.options import parse_options
from loba_common import (
    PRESETS,
    Draw,
    LayOff,
    Move,
    PutDown,
    Refusal,
    Undo,
    apply,
    legal_moves,
    new_game,
    view_of,
    with_options,
)
from loba_common.melds import Meld, kind_of
from loba_protocol import PROTOCOL
from loba_protocol.basics import Ok
from loba_protocol.errors import error_for
from loba_protocol.people import Welcome
from loba_protocol.tables import Player, TableInfo
from tests.support.window import Window

NAMES = ("Ana", "Beto", "Caro", "Dani", "Eva")
WELCOME = Welcome(PROTOCOL, "Ana", "token", "living-room", presets=PRESETS)


def cards(text):
    return tuple(text.split())


def position(hand, *, melds=(), top="2c", up="Kd", seats=2, preset="basic", options=None, **state):
    """Seat 0 is to move. The first meld is its own."""
    rules = with_options(PRESETS[preset], options or {})
    game = new_game(rules, seats, b"stage")
    table = tuple(
        Meld(min(index, 1), kind_of(rules, cards(meld)), cards(meld))
        for index, meld in enumerate(melds)
    )
    prepared = replace(
        game,
        turn=0,
        hands=(cards(hand), *game.hands[1:]),
        stock=(*game.stock[1:], top),
        discards=(up,),
        melds=table,
        melds_before_turn=len(table),
        events=(),
    )
    return replace(prepared, **state)


def played_out(game):
    """Every state of the game to its end, and the moves between them."""
    games, moves = [game], []
    while game.winner is None:
        seat = game.awaited[0]
        legal = list(legal_moves(game.rules, view_of(game, seat)))
        plays = [move for move in legal if isinstance(move, PutDown | LayOff)]
        rest = [move for move in legal if move not in (Draw("discard"), Undo())]
        move = (plays or rest)[game.seq % len(plays or rest)]
        games.append(game := apply(game, seat, move))
        moves.append((seat, move))
    return games, tuple(moves)


def table_for(game, /, names=NAMES, **changes):
    players = tuple(Player(name, False, True) for name in names[: len(game.scores)])
    table = TableInfo(1, 0, 0, game.rules, players, 5, "basic", "playing", hints=True, game=1)
    return replace(table, **changes)


class Deaf:
    def send(self, request, **extra):
        pass


def offline_client(*flags):
    return Launcher(parse_options(list(flags))).client


class Stage(Window):
    """Without a game, it shows the lobby."""

    def __init__(self, game=None, *flags, table=None, **size):
        super().__init__(*flags, **size)
        self.game = game
        self.table = table or (game and table_for(game))
        self.requests = []
        self.answers = {}  # by the type of a request, the message that it brings
        self.lagging = False
        self._unanswered = []

    async def __aenter__(self):
        await super().__aenter__()
        self.session.connected(self)
        await self.hear(replace(WELCOME, table=self.table and self.table.table))
        if self.game:
            await self.hear(self.table, view_of(self.game, self.table.you))
        return self

    async def launch(self):
        await asyncio.Event().wait()

    @property
    def moves(self):
        return [request for request in self.requests if isinstance(request, Move)]

    def send(self, request, **extra):
        self.requests.append(request)
        self._unanswered.append((request, extra["id"]))
        if not self.lagging:
            asyncio.get_running_loop().call_soon(self._answer)

    async def type(self, text):
        await super().type(text)
        if not self.lagging:
            await self.answered()

    async def catch_up(self):
        self.lagging = False
        self._answer()
        await self.answered()

    async def refuse_last(self, reason):
        await self.hear(error_for(Refusal(reason), self._unanswered.pop()[1]))

    async def hear(self, *messages):
        for message in messages:
            self.session.receive(message)
        await self.redrawn()

    async def other_plays(self, seat, move):
        self.game = apply(self.game, seat, move)
        await self.hear(view_of(self.game, self.table.you))

    def _answer(self):
        while self._unanswered:
            request, request_id = self._unanswered.pop(0)
            try:
                if isinstance(request, Move):
                    self.game = apply(self.game, 0, request)
                    self.session.receive(view_of(self.game, 0))
                elif type(request) in self.answers:
                    self.session.receive(self.answers[type(request)])
            except Refusal as refusal:
                self.session.receive(error_for(refusal, request_id))
            else:
                self.session.receive(Ok(request_id))
