"""The review of a finished game: a page, from which its mistakes can be played again."""

from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.person import open_player
from loba_client.model.dialogs import Chart, Page, Section, Series
from loba_client.model.learn.retry import Retry
from loba_client.model.places import Place
from loba_client.model.play.coaching import what_was_wrong
from loba_client.model.session.context import Context
from loba_client.model.session.past_game import fetch_game, replayed
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_common.review import Mistake, Performance
from loba_protocol.cast import names_a_bot
from loba_protocol.club import GameReview, PastGame, Reviewing

_LEVEL = 0.2  # play that moves the chance at the start by less than this share makes a level game


def progress_phrase(progress: Reviewing) -> Phrase:
    if progress.hand_no:
        return Phrase("review.at_hand", n=progress.hand_no, of=progress.hands)
    return Phrase("review.queued" if progress.ahead else "review.starting", n=progress.ahead)


class ReviewPage:
    """`visit` puts a place in front of the player, or with `None` takes it away."""

    def __init__(
        self, context: Context, message: GameReview, visit: Callable[[Place | None], None]
    ) -> None:
        self._context, self._visit = context, visit
        self._game, self._names, self._review = message.game, message.players, message.review
        me = context.session.welcome and context.session.welcome.name
        self._seat = self._names.index(me) if me in self._names else 0
        title = Phrase("review.title", game=message.game)
        self._page = Page("review", title, self._sections, self._actions)

    def open(self) -> None:
        self._visit(None)
        self._context.open(self._page)

    @property
    def _mistakes(self) -> list[Mistake]:
        return [each for each in self._review.mistakes if each.seat == self._seat]

    def _sections(self) -> Iterator[Section]:
        review, name = self._review, self._names[self._seat]
        if review.unfamiliar:
            options = [Phrase(f"option.{each}", fallback=each) for each in review.unfamiliar]
            yield Section(Phrase("review.caution"), [Phrase("review.unfamiliar", names=options)])
        verdict = _verdict(name, review.seats[self._seat])
        yield Section(Phrase("review.chances"), list(verdict), chart=self._chart())
        lines: list[Words] = [
            Phrase(
                "review.mistake", n=n, hand=each.hand_no, played=what_was_wrong(each, self._names)
            )
            for n, each in enumerate(self._mistakes, 1)
        ]
        yield Section(Phrase("review.costliest", name=name), lines or [Phrase("review.flawless")])
        columns = [Phrase(f"review.{each}") for each in ("accuracy", "mistakes", "by_play")]
        rows = [_row(*each) for each in zip(self._names, review.seats, strict=True)]
        yield Section(Phrase("review.players"), [Phrase("review.legend")], columns, rows)

    def _chart(self) -> Chart:
        moments, seats = self._review.chart, range(len(self._names))
        series = [
            Series(self._names[seat], [moment.chances[seat] for moment in moments])
            for seat in sorted(seats, key=lambda seat: seat != self._seat)
        ]
        deals = {moment.hand_no: at for at, moment in reversed(list(enumerate(moments)))}
        ticks = {at: str(hand_no) for hand_no, at in sorted(deals.items())}
        marks = [(each.moment, str(n)) for n, each in enumerate(self._mistakes, 1)]
        in_words = [
            Phrase("review.by_hand", name=name, chances=[f"{values[at]:.0f}%" for at in ticks])
            for name, values in series
        ]
        return Chart(series, ticks, marks, Phrase("review.hand"), in_words, ("0%", "100%"))

    def _actions(self) -> Iterator[Action]:
        for n, mistake in enumerate(self._mistakes, 1):
            yield Action(f"retry_{n}", partial(self._retry, mistake), Phrase("review.retry", n=n))
        yield action("next_player", self._next_player)
        name = self._names[self._seat]
        is_a_person = not names_a_bot(name)
        yield action("trend", partial(open_player, self._context, name), is_a_person)

    def _next_player(self) -> None:
        self._seat = (self._seat + 1) % len(self._names)
        self.open()

    def _retry(self, mistake: Mistake) -> None:
        context = self._context

        def show(past: PastGame) -> None:
            try:
                stood = [game for game in replayed(past) if game.seq == mistake.seq]
                if not stood:
                    raise Refusal("damaged_game")
                self._visit(Retry(context, past.players, stood[0], mistake, self.open))
                context.close(self._page)
            except Refusal as refusal:
                context.notice = refusal_phrase(refusal)

        fetch_game(context.session.outbox, self._game, show)


def _row(name: str, seat: Performance) -> list[Words]:
    return [name, _accuracy(seat), str(seat.mistakes), _by_play(seat)]


def _verdict(name: str, seat: Performance) -> Iterator[Words]:
    won = seat.start + seat.play + seat.luck > 1
    helped = seat.play if won else -seat.play  # to bring the result about
    if helped > abs(seat.luck):
        cause = "play"
    elif abs(seat.play) < _LEVEL * min(seat.start, 100 - seat.start):
        cause = "luck"
    else:
        cause = "both" if helped > 0 else "despite"
    result = "won" if won else "lost"
    words = Phrase(f"review.{result}_{cause}", name=name)
    yield Phrase("review.verdict", words=words, chance=_by_play(seat), accuracy=_accuracy(seat))
    if seat.stood_in:
        yield Phrase("review.stood_in", n=seat.stood_in)


def _by_play(seat: Performance) -> str:
    """The cards always leave some chance either way."""
    return f"{min(99, max(1, seat.start + seat.play)):.0f}%"


def _accuracy(seat: Performance) -> str:
    return "-" if seat.accuracy is None else f"{seat.accuracy:.0f}%"
