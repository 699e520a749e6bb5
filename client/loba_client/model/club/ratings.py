"""Everybody's ratings, and one person's page."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club import accuracy
from loba_client.model.dialogs import Chart, Menu, Page, Section, Series
from loba_client.model.session.context import Context
from loba_client.model.session.outbox import Reply
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_protocol.basics import Error
from loba_protocol.club import (
    SETTLED_AFTER_GAMES,
    Accuracy,
    GetAccuracy,
    GetPlayer,
    GetRatings,
    PersonPage,
    RatedGame,
    Rating,
    Ratings,
    Rivalry,
    Title,
)
from loba_protocol.messages import Message
from loba_protocol.requests import Request


def ratings_action(context: Context, when: bool) -> Action:
    if context.venue == "solo" and (welcome := context.session.welcome):
        return action("my_page", partial(open_player, context, welcome.name), when)
    among_people = context.venue in ("visiting", "hosting")
    return action("ratings", partial(open_ratings, context), when and among_people)


def open_ratings(context: Context) -> None:
    def show(ratings: Ratings) -> None:
        sections, ways_on = partial(_ladder, ratings), partial(_ways_on, context, ratings)
        context.open(Page("ratings", Phrase("season.title"), sections, ways_on))

    _ask(context, GetRatings(), Ratings, show)


def open_player(context: Context, name: str) -> None:
    trend: Accuracy | None = None

    def follow(message: Message) -> None:
        nonlocal trend
        trend = message if isinstance(message, Accuracy) and message.name == name else trend

    def show(page: PersonPage) -> None:
        context.open(Page("player", page.rating.name, lambda: _career(page, trend), follow=follow))

    context.session.outbox.ask(GetAccuracy(name), Accuracy, follow, lambda _: None)
    _ask(context, GetPlayer(name), PersonPage, show)


def _ask(
    context: Context, request: Request, kind: type[Reply], show: Callable[[Reply], None]
) -> None:
    def refused(error: Error) -> None:
        context.notice = refusal_phrase(error)
        if error.reason == "still_counting":
            _ask(context, request, kind, answered)

    def answered(reply: Reply) -> None:
        context.notice = None
        show(reply)

    context.session.outbox.ask(request, kind, show, refused)


def _ways_on(context: Context, ratings: Ratings) -> Iterator[Action]:
    names = sorted((each.name for each in ratings.ratings), key=str.casefold)
    players = [
        Action(f"player:{n}", partial(open_player, context, name), name)
        for n, name in enumerate(names)
    ]
    menu = Menu("players", Phrase("season.whose"), lambda: players)
    if welcome := context.session.welcome:
        yield action("my_page", partial(open_player, context, welcome.name))
    yield action("player_page", partial(context.open, menu), players)


def _ladder(ratings: Ratings) -> Iterator[Section]:
    rows = ratings.ratings
    notes = [] if rows else [Phrase("season.none")]
    if any(row.provisional for row in rows):
        notes.append(Phrase("season.provisional", n=SETTLED_AFTER_GAMES))
    yield Section(
        Phrase("season.ratings"),
        notes,
        [Phrase(key) for key in ("season.rating", "standings.games", "standings.wins") if rows],
        [(row.name, _shown(row), str(row.games), str(row.wins)) for row in rows],
        [Phrase("season.row", name=row.name, rest=_summary(row)) for row in rows],
    )
    if ratings.champions:
        lines = [_title("season.champion", title) for title in ratings.champions]
        yield Section(Phrase("season.champions"), lines)


def _career(player: PersonPage, trend: Accuracy | None) -> Iterator[Section]:
    rating, results = player.rating, player.results
    if not results:
        yield from accuracy.sections(trend)
        yield Section(Phrase("season.ratings"), [Phrase("season.unrated", name=rating.name)])
    else:
        yield Section(
            Phrase("season.ratings"), [_summary(rating)], chart=_trend(rating.name, results)
        )
        yield from accuracy.sections(trend)
        yield _results(results[::-1])
        yield _rivals(player.rivals)
    if player.tournaments:
        lines = [_title("season.placed", title) for title in player.tournaments]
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


def _shown(rating: Rating) -> str:
    return f"{rating.rating}{'?' * rating.provisional}"


def _summary(rating: Rating) -> Phrase:
    key = "season.summary_provisional" if rating.provisional else "season.summary"
    return Phrase(key, rating=rating.rating, n=rating.games, wins=rating.wins)


def _title(key: str, title: Title) -> Phrase:
    return Phrase(key, day=_day(title.ended), name=title.name, place=title.place, n=title.players)


def _day(ended: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(ended))
