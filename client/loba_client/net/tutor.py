"""The tutorial: a stand-in for the server that plays a course's prepared deals."""

import asyncio
from collections.abc import Iterable

from msgspec.structs import replace

from loba_client.model.learn.courses import COURSES, Course, cards
from loba_client.model.lobby.solo import own_game
from loba_client.model.session.context import Context, Lesson
from loba_common.cards import DECK, without
from loba_common.events import Dealt
from loba_common.game import apply, new_game
from loba_common.moves import Discard, Draw, LayOff, Move, PutDown, Ready, Reenter, cards_of
from loba_common.plays import legal_moves
from loba_common.refusal import Refusal
from loba_common.shuffle import shuffled
from loba_common.state import Game
from loba_common.view import view_of
from loba_protocol import PROTOCOL
from loba_protocol.basics import Error, Ok
from loba_protocol.lobby import Create
from loba_protocol.people import Welcome
from loba_protocol.requests import Request
from loba_protocol.tables import Player, Rematch, TableInfo

PACE_SECONDS = 1.2
LEARNER = 0


class Tutor:
    def __init__(self, context: Context, preset: str | None = None) -> None:
        self._context = context
        self._session = context.session
        self._requests: asyncio.Queue[tuple[Request, int]] = asyncio.Queue()
        self._begin(preset or own_game(context))

    def resume(self, played: Iterable[tuple[int, Move]]) -> None:
        """Before `run`: go on after these moves, or from the start if they make no game."""
        try:
            for seat, move in played:
                if seat not in self._game.awaited:
                    raise Refusal("not_your_turn")
                if seat == LEARNER:
                    self._follow_the_lesson(move)
                self._play(seat, move if seat == LEARNER else self._bots_move(seat))
        except Refusal:
            self._begin(self.preset)

    def send(self, request: Request, **extra: int) -> None:
        self._requests.put_nowait((request, extra["id"]))

    async def run(self) -> None:
        """Returns when the learner, having finished, asks to play on."""
        session = self._session
        session.connected(self)
        session.receive(Welcome(PROTOCOL, "", "", table=1))
        self._sit_down()
        while True:
            bot = next((seat for seat in self._game.awaited if seat != LEARNER), None)
            try:
                async with asyncio.timeout(None if bot is None else PACE_SECONDS):
                    request, request_id = await self._requests.get()
            except TimeoutError:
                assert bot is not None
                self._move(bot, self._bots_move(bot))
            else:
                if isinstance(request, Rematch) and self._game.winner is not None:
                    self._context.lesson = None
                    session.forget_server()
                    return
                session.receive(self._answer(request, request_id))

    def _begin(self, preset: str) -> None:
        self.preset, self._course = preset, COURSES[preset]
        self._lessons = list(self._course.lessons)
        self.played: list[tuple[int, Move]] = []
        self._script = list(self._course.bots_moves)
        seats = len(self._course.deals[0].hands)
        self._game = _prepared(self._course, new_game(self._course.rules, seats, b"tutorial"))

    def _sit_down(self) -> None:
        seats = len(self._game.hands)
        bots = (Player(f"Bot {seat}", True, True) for seat in range(1, seats))
        players, rules = (Player("", False, True), *bots), self._course.rules
        self._session.table = None  # or other rules would be news of a rematch
        self._session.receive(
            TableInfo(1, LEARNER, LEARNER, rules, players, seats, self.preset, "playing")
        )
        self._show()

    def _lesson(self) -> Lesson:
        if self._game.winner is not None:
            return Lesson(self._course.done, None)
        if LEARNER not in self._game.awaited and self._lessons[0].move:
            return Lesson(self._course.watch, None)
        return self._lessons[0]

    def _answer(self, request: Request, request_id: int) -> Ok | Error:
        if isinstance(request, Create) and request.preset in COURSES:
            self._begin(request.preset)
            self._sit_down()
            return Ok(request_id)
        if not isinstance(request, Move):
            return Error("not_allowed", "", request_id, "not_in_tutorial")
        try:
            self._follow_the_lesson(request)
        except Refusal as refusal:
            return Error("not_allowed", "", request_id, refusal.reason)
        self._move(LEARNER, request)
        return Ok(request_id)

    def _follow_the_lesson(self, move: Move) -> None:
        if wanted := self._lessons[0].move:
            if _essence(move) != _essence(wanted):
                raise Refusal("follow_the_lesson")
            del self._lessons[0]

    def _bots_move(self, seat: int) -> Move:
        if self._game.phase == "hand_over":
            return Reenter(accept=False) if seat in self._game.offers else Ready()
        if self._script:
            return self._script.pop(0)
        moves = legal_moves(self._course.rules, view_of(self._game, seat))
        return [move for move in moves if move == Draw("stock") or isinstance(move, Discard)][-1]

    def _move(self, seat: int, move: Move) -> None:
        self._play(seat, move)
        self._show()

    def _play(self, seat: int, move: Move) -> None:
        game = apply(self._game, seat, move)
        self.played.append((seat, move))
        self._game = _prepared(self._course, game) if game.hand_no != self._game.hand_no else game

    def _show(self) -> None:
        self._context.lesson = self._lesson()
        self._session.receive(view_of(self._game, LEARNER))


def _essence(move: Move) -> object:
    return sorted(cards_of(move)) if isinstance(move, PutDown | LayOff) else move


def _prepared(course: Course, game: Game) -> Game:
    if game.hand_no > len(course.deals):
        return game
    deal = course.deals[game.hand_no - 1]
    top, dealer = cards(deal.stock), len(deal.hands) - 1
    known = cards(" ".join((*deal.hands, deal.turned_up, deal.stock)))
    return replace(
        game,
        dealer=dealer,
        turn=LEARNER,
        hands=tuple(map(cards, deal.hands)),
        discards=(deal.turned_up,),
        stock=shuffled(without(DECK, known), game.seed, "tutorial") + top[::-1],
        events=(*game.events[:-1], Dealt(dealer, game.hand_no, deal.turned_up)),
    )
