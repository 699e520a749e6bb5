"""One person's page."""

import time
from collections.abc import Callable, Iterator, Sequence

from loba_client.model.club import accuracy
from loba_client.model.club.words import rating_summary
from loba_client.model.dialogs import Chart, Page, Section, Series
from loba_client.model.session.context import Context
from loba_client.model.session.outbox import Reply
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_protocol.basics import Error
from loba_protocol.club import (
    Accuracy,
    GetAccuracy,
    GetPlayer,
    PersonPage,
    RatedGame,
    Rivalry,
)
from loba_protocol.messages import Message
from loba_protocol.requests import Request


def open_player(context: Context, name: str) -> None:
    trend: Accuracy | None = None

    def follow(message: Message) -> None:
        nonlocal trend
        trend = message if isinstance(message, Accuracy) and message.name == name else trend

    def show(page: PersonPage) -> None:
        context.open(Page("player", page.rating.name, lambda: _career(page, trend), follow=follow))

    context.session.outbox.ask(GetAccuracy(name), Accuracy, follow, lambda _: None)
    ask_patiently(context, GetPlayer(name), PersonPage, show)


def ask_patiently(
    context: Context, request: Request, kind: type[Reply], show: Callable[[Reply], None]
) -> None:
    """Asks again for as long as the server is counting the ratings."""

    def refused(error: Error) -> None:
        context.notice = refusal_phrase(error)
        if error.reason == "still_counting":
            ask_patiently(context, request, kind, answered)

    def answered(reply: Reply) -> None:
        context.notice = None
        show(reply)

    context.session.outbox.ask(request, kind, show, refused)


def _career(player: PersonPage, trend: Accuracy | None) -> Iterator[Section]:
    rating, results = player.rating, player.results
    if not results:
        yield from accuracy.sections(trend)
        yield Section(Phrase("season.ratings"), [Phrase("season.unrated", name=rating.name)])
    else:
        yield Section(
            Phrase("season.ratings"), [rating_summary(rating)], chart=_trend(rating.name, results)
        )
        yield from accuracy.sections(trend)
        yield _results(results[::-1])
        yield _rivals(player.rivals)
    if player.tournaments:
        lines = [
            Phrase("season.placed", day=_day(title.ended), place=title.place, n=title.players)
            for title in player.tournaments
        ]
        yield Section(Phrase("season.tournaments"), lines)


def _trend(name: str, results: Sequence[RatedGame]) -> Chart:
    path = [results[0].rating - results[0].change, *(each.rating for each in results)]
    low, high = (min(path) - 1) // 50 * 50, (max(path) // 50 + 1) * 50
    series = Series(name, [100 * (rating - low) / (high - low) for rating in path])
    in_words = Phrase("season.trend", n=len(results), first=path[0], last=path[-1])
    ticks = {n: str(n) for n in range(0, len(path), 5 if len(path) > 10 else 1)}
    return Chart([series], ticks, (), Phrase("standings.games"), [in_words], (str(low), str(high)))


def _results(results: Sequence[RatedGame]) -> Section:
    rows: list[Sequence[Words]] = []
    in_words = []
    for each in results:
        day, change = _day(each.ended), f"{each.change:+}"
        place = Phrase("season.place", place=each.place, of=each.players)
        rows.append((f"{day} #{each.game}", place, str(each.rating), change))
        in_words.append(
            Phrase("season.result", day=day, game=each.game, place=place, change=change)
        )
    columns = [Phrase(f"season.{column}") for column in ("finish", "rating", "change")]
    return Section(Phrase("season.results"), (), columns, rows, in_words)


def _rivals(rivals: Sequence[Rivalry]) -> Section:
    return Section(
        Phrase("season.rivals"),
        (),
        [Phrase(f"season.{column}") for column in ("above", "level", "below")],
        [(each.name, str(each.above), str(each.level), str(each.below)) for each in rivals],
        [
            Phrase("season.rival", name=r.name, above=r.above, level=r.level, below=r.below)
            for r in rivals
        ],
    )


def _day(ended: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(ended))
