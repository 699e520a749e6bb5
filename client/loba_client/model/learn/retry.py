"""A mistake of a finished game, on the table as it stood, to be played again."""

from collections.abc import Callable, Iterator, Sequence

from loba_client.model.actions import Action, action
from loba_client.model.places import Room
from loba_client.model.play.coaching import in_a_row, what_was_better, what_was_played
from loba_client.model.play.playing import Playing
from loba_client.model.session.context import Context
from loba_client.model.session.narration import told
from loba_client.model.session.session import Session
from loba_client.texts import Phrase, Words
from loba_common.game import apply
from loba_common.moves import Discard, Draw, EndTurn, Move
from loba_common.refusal import Refusal
from loba_common.review import Mistake, outcome
from loba_common.state import Game
from loba_common.view import view_of
from loba_protocol.tables import Player, TableInfo


class Retry(Playing):
    """Its session is its own, and no move reaches the server."""

    def __init__(
        self,
        context: Context,
        names: Sequence[str],
        game: Game,
        mistake: Mistake,
        go_back: Callable[[], None],
    ) -> None:
        self._start = self._game = game
        self._mistake, self._go_back = mistake, go_back
        if game.awaited != (mistake.seat,) or game.result:
            raise Refusal("damaged_game")
        players = tuple(Player(name, False, True) for name in names[: len(game.scores)])
        self._table = TableInfo(
            0, mistake.seat, 0, game.rules, players, status="playing", hints=True
        )
        super().__init__(context, view_of(game, mistake.seat))
        self.session = Session()
        self.session.table = self._table
        self._show(game)

    @property
    def table(self) -> TableInfo:
        return self._table

    @property
    def task(self) -> Words:
        return in_a_row([what_was_played(self._mistake), Phrase("review.find_better")])

    def status(self) -> list[Words]:
        untouched = self._game is self._start and not self.selection.cards
        waits = [Phrase("review.awaited")] if self.context.session.awaited else []
        return [*waits, *([self.task] if untouched else super().status())]

    def actions(self) -> Iterator[Action]:
        yield from self._turn_actions()
        yield from (each for each in self._hand_actions() if each.name != "hint")
        yield action("hint", self._answer, label="answer")
        yield action("review", self._go_back, label="to_review")
        yield from (each for each in Room.actions(self) if each.name != "manage")

    def refusal(self, name: str) -> Refusal:
        return Refusal("retrying")

    def _move(self, *steps: Move) -> None:
        game = self._after(self._game, steps)
        if (reached := self._outcome(game, steps[-1])) is None:
            self._show(game)
        elif reached in self._mistake.as_good and not self._repeats_the_mistake(game):
            self._answer(
                "review.right" if reached == self._mistake.as_good[0] else "review.as_good"
            )
        else:
            self._show(self._start)
            self.context.advice = Phrase("review.wrong")

    def _after(self, game: Game, steps: Sequence[Move]) -> Game:
        for step in steps:
            game = apply(game, self._mistake.seat, step)
        return game

    def _repeats_the_mistake(self, game: Game) -> bool:
        """A good turn may keep and throw the same cards, and differ only on the table."""
        then = self._after(self._start, self._mistake.played)
        return _in_sight(then) == _in_sight(game)

    def _outcome(self, game: Game, last: Move) -> str | None:
        """None while the decision is still being made."""
        seat = self._mistake.seat
        if last == Draw("stock"):
            return outcome(self._start.hands[seat], None)
        if isinstance(last, Discard):
            return outcome(game.hands[seat], last.card)
        if isinstance(last, EndTurn):
            return outcome(game.hands[seat], None)
        return outcome((), None) if game.result else None

    def _answer(self, praise: str = "") -> None:
        self._show(self._start)
        mistake = self._mistake
        lead = Phrase(praise) if praise else what_was_played(mistake)
        self.context.advice = in_a_row([lead, what_was_better(mistake, self.session.names)])

    def _show(self, game: Game) -> None:
        session, seat = self.session, self._mistake.seat
        self._game = game
        self.view = session.view = view_of(game, seat)
        self.selection.follow(self.view)
        self.selection.clear()
        session.events = list(game.log)
        session.log.clear()
        session.log.extend(told(event, session.names, seat, None) for event in game.log)


def _in_sight(game: Game) -> object:
    melds = (meld.cards if meld.kind == "escalera" else sorted(meld.cards) for meld in game.melds)
    return sorted(map(tuple, melds)), game.discards, len(game.stock)
