"""The tutorial: a stand-in for the server that plays two prepared deals."""

import asyncio

from msgspec.structs import replace

from loba_client.model.context import Context, Lesson
from loba_common.cards import DECK, Cards, without
from loba_common.events import Dealt
from loba_common.game import apply, new_game
from loba_common.moves import Discard, Draw, LayOff, Move, PutDown, Ready, cards_of
from loba_common.plays import legal_moves
from loba_common.rules import Rules
from loba_common.shuffle import shuffled
from loba_common.state import Game
from loba_common.view import view_of
from loba_protocol import PROTOCOL
from loba_protocol import messages as ms
from loba_protocol.requests import Rematch, Request

PACE_SECONDS = 1.2
LEARNER, TEACHER = 0, 1
_RULES = Rules(max_hands=2)


def _cards(text: str) -> Cards:
    return tuple(text.split())


# The learner's hand, the teacher's, the card turned up, and the stock from the top.
_DEALS = (
    ("4s 4h 4c 5d 6d 9h Jh 2s Qc", "Kd Kh Kc 7d As Qh 3c 8s 9c", "10c", "Ks 6h 2d joker"),
    ("7s 7h 7c 3c 4c 5c 10d Jd As", "2s 2d 5h 6s 8h 9s Jc Qs Kh", "8s", "2h 9c Qd 3h 6c 4d Kd"),
)
LESSONS = (
    Lesson("draw", Draw("stock")),
    Lesson("pierna", PutDown(_cards("4s 4h 4c"))),
    Lesson("discard", Discard("Qc")),
    Lesson("take", Draw("discard")),
    Lesson("escalera", PutDown(_cards("5d 6d 7d"))),
    Lesson("keep", Discard("2s")),
    Lesson("luck", Draw("stock")),
    Lesson("joker", PutDown(_cards("9h joker Jh"))),
    Lesson("lay_off", LayOff(1, "Ks")),
    Lesson("scoring", Ready()),
    Lesson("practice", None),
)
_TEACHERS_MOVES = (
    *(Draw("stock"), PutDown(_cards("Kd Kh Kc")), Discard("7d")),
    *(Draw("stock"), Discard("3c")),
)


class Tutor:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._session = context.session
        self._requests: asyncio.Queue[tuple[Request, int]] = asyncio.Queue()
        self._lessons = list(LESSONS)
        self._script: list[Move] = list(_TEACHERS_MOVES)
        self._game = _prepared(new_game(_RULES, 2, b"tutorial"))

    def _lesson(self) -> Lesson:
        if self._game.winner is not None:
            return Lesson("done", None)
        if LEARNER not in self._game.awaited and self._lessons[0].move:
            return Lesson("watch", None)
        return self._lessons[0]

    def send(self, request: Request, **extra: int) -> None:
        self._requests.put_nowait((request, extra["id"]))

    async def run(self) -> None:
        """Returns when the learner, having finished, asks to play on."""
        session = self._session
        players = (ms.Player("", False, True), ms.Player("Bot 1", True, True))
        session.connected(self)
        session.receive(ms.Welcome(PROTOCOL, "", "", table=1))
        session.receive(ms.TableInfo(1, LEARNER, LEARNER, _RULES, players, 2, "basic", "playing"))
        self._show()
        while True:
            try:
                async with asyncio.timeout(PACE_SECONDS if TEACHER in self._game.awaited else None):
                    request, request_id = await self._requests.get()
            except TimeoutError:
                self._move(TEACHER, self._teachers_move())
            else:
                if isinstance(request, Rematch) and self._game.winner is not None:
                    self._context.lesson = None
                    session.forget_server()
                    return
                session.receive(self._answer(request, request_id))

    def _answer(self, request: Request, request_id: int) -> ms.Ok | ms.Error:
        if not isinstance(request, Move):
            return ms.Error("not_allowed", "", request_id, "not_in_tutorial")
        wanted = self._lessons[0].move
        if wanted and _essence(request) != _essence(wanted):
            return ms.Error("not_allowed", "", request_id, "follow_the_lesson")
        if wanted:
            del self._lessons[0]
        self._move(LEARNER, request)
        return ms.Ok(request_id)

    def _teachers_move(self) -> Move:
        if self._game.phase == "hand_over":
            return Ready()
        if self._script:
            return self._script.pop(0)
        moves = legal_moves(_RULES, view_of(self._game, TEACHER))
        return [move for move in moves if move == Draw("stock") or isinstance(move, Discard)][-1]

    def _move(self, seat: int, move: Move) -> None:
        game = apply(self._game, seat, move)
        self._game = _prepared(game) if game.hand_no != self._game.hand_no else game
        self._show()

    def _show(self) -> None:
        self._context.lesson = self._lesson()
        self._session.receive(view_of(self._game, LEARNER))


def _essence(move: Move) -> object:
    return sorted(cards_of(move)) if isinstance(move, PutDown | LayOff) else move


def _prepared(game: Game) -> Game:
    if game.hand_no > len(_DEALS):
        return game
    mine, theirs, turned_up, top = map(_cards, _DEALS[game.hand_no - 1])
    rest = shuffled(without(DECK, mine + theirs + turned_up + top), game.seed, "tutorial")
    return replace(
        game,
        dealer=TEACHER,
        turn=LEARNER,
        hands=(mine, theirs),
        discards=turned_up,
        stock=rest + top[::-1],
        events=(Dealt(TEACHER, game.hand_no, turned_up[0]),),
    )
