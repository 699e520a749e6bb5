"""The Club page: any part of the book, for any night, season or tournament."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from loba_client.model.actions import Action, Choice, action
from loba_client.model.club import debts, words
from loba_client.model.club.person import ask_patiently, open_player
from loba_client.model.club.posters import share_period
from loba_client.model.club.result import open_result
from loba_client.model.club.running import book_items
from loba_client.model.dialogs import Menu, Page, Section
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.book import PAGE_ROWS, Club, GetClub, Part, Period, PeriodKind
from loba_protocol.club import Debt, GetStandings, Standings
from loba_protocol.messages import Message

KINDS: dict[str, PeriodKind] = {"tonight": "night", "season": "season", "all": "all"}
PARTS: tuple[Part, ...] = ("players", "games", "debts", "ratings", "bots")
_EARLIER: tuple[PeriodKind, ...] = ("night", "season", "tournament")


def open_club(context: Context) -> None:
    context.session.outbox.send(GetStandings(), lambda: turn_to(context, first_page(context)))


def first_page(context: Context) -> GetClub:
    """Tonight, or the season while tonight has no game yet."""
    return GetClub("night" if context.session.standings.tonight else "season")


def turn_to(context: Context, request: GetClub) -> None:
    def show(club: Club) -> None:
        for dialog in context.dialogs:
            if isinstance(dialog, Page) and dialog.name == "standings":
                context.close(dialog)
        context.open(_ClubPage(context, request, club).page)

    ask_patiently(context, request, Club, show)


def choose_earlier(context: Context) -> None:
    items = [
        Action(kind, partial(_list_periods, context, kind), Phrase(f"club.{kind}_list"))
        for kind in _EARLIER
    ]
    context.open(Menu("earlier", Phrase("action.earlier"), lambda: items, numbered=True))


def open_book_menu(context: Context) -> None:
    """For the organizer."""

    def show(season: Club) -> None:
        owed = partial(turn_to, context, GetClub("all", part="debts"))
        items = (
            Action("debts", owed, Phrase("standings.debts")),
            *book_items(context, season.period),
        )
        choose(context, Phrase("organizer.book"), items)

    context.session.outbox.ask(GetClub("season", most=1), Club, show)


def _list_periods(context: Context, kind: PeriodKind, start: int = 0) -> None:
    def item(period: Period) -> Action:
        about = Phrase("tournament.champion", name=period.champion) if period.champion else ""
        label = Phrase("club.listed", name=words.name_of(period), rest=words.span_of(period))
        turn = partial(turn_to, context, GetClub(kind, period.number))
        return Action(str(period.number), turn, label, about=about)

    def show(club: Club) -> None:
        items = list(map(item, club.periods))
        if club.more:
            older = partial(_list_periods, context, kind, start + len(items))
            items.append(Action("older", older, Phrase("club.older")))
        if items:
            context.open(Menu("periods", Phrase(f"club.{kind}_list"), lambda: items))
        else:
            context.notice = Phrase("club.none_yet")

    context.session.outbox.ask(GetClub(kind, part="periods", start=start), Club, show)


class _ClubPage:
    def __init__(self, context: Context, request: GetClub, club: Club) -> None:
        self._context, self._request, self._club = context, request, club
        title, tabs = Phrase("club.title"), [list(self._kinds()), list(self._parts())]
        self.page = Page("standings", title, self._sections, self._actions, self._follow, tabs)

    def _follow(self, message: Message) -> None:
        """The session asks for the standings whenever the book may have changed."""
        if isinstance(message, Standings):
            keep = partial(setattr, self, "_club")
            self._context.session.outbox.ask(self._request, Club, keep, lambda _: None)

    def _tab(self, name: str, chosen: bool, request: GetClub) -> Choice:
        turn = partial(turn_to, self._context, request)
        return Choice(name, Phrase(f"club.{name}"), chosen, "", turn)

    def _kinds(self) -> Iterator[Choice]:
        now = self._request
        part = "players" if now.part == "ratings" else now.part
        for name, kind in KINDS.items():
            chosen = kind == self._club.period.kind and (now.number is None or kind == "all")
            yield self._tab(name, chosen, GetClub(kind, part=part))

    def _parts(self) -> Iterator[Choice]:
        now = self._request
        for part in () if now.kind == "tournament" else PARTS:
            yield self._tab(part, part == now.part, replace(now, part=part, start=0))

    def _sections(self) -> Iterator[Section]:
        club, period = self._club, self._club.period
        title = words.name_of(period)
        if club.part == "debts":
            title = title if period.kind == "night" else Phrase("debts.all")
            yield Section(title, debts.lines(club.debts) or [Phrase("debts.none")])
        elif club.part == "ratings":
            links = [self._person(row.name) for row in club.ratings]
            yield replace(words.ratings(club.ratings, club.start), links=links)
        elif club.games:
            links = [self._result(row.game) for row in club.games]
            yield Section(title, list(map(words.game_phrase, club.games)), links=links)
        else:
            champion = [Phrase("tournament.champion", name=period.champion)] * bool(period.champion)
            empty = Phrase("club.nobody" if period.games else "history.none")
            yield Section(title, [words.span_of(period), *champion] if club.leaders else [empty])
            if club.leaders:
                links = [self._person(row.name) for row in club.leaders if club.part != "bots"]
                yield replace(words.leaders(period, club.leaders, club.start), links=links)
            if owed := self._debts():
                yield Section(Phrase("standings.debts"), debts.lines(owed))

    def _debts(self) -> list[Debt]:
        """Under today's players stand tonight's debts, and the player's own."""
        club, session = self._club, self._context.session
        if club.part != "players" or self._request.number or club.start:
            return list(club.debts)
        own = (d for d in session.standings.earlier_debts if session.name in (d.payer, d.payee))
        return [*session.standings.debts, *own][:PAGE_ROWS]

    def _person(self, name: str) -> Action:
        return Action(f"player:{name}", partial(open_player, self._context, name))

    def _result(self, game: int) -> Action:
        return Action(f"result:{game}", partial(open_result, self._context, game))

    def _actions(self) -> Iterator[Action]:
        context, club, session = self._context, self._club, self._context.session
        yield action("last_page", partial(self._turn, -PAGE_ROWS), club.start)
        yield action("next_page", partial(self._turn, PAGE_ROWS), club.more)
        if club.part in ("players", "debts"):
            yield from debts.payment_actions(context, self._debts())
        players = club.part == "players"
        yield action("share", partial(share_period, context, club.period), players and club.leaders)
        yield action("my_page", partial(open_player, context, session.name), club.part == "ratings")
        yield action("earlier", partial(choose_earlier, context))
        yield action("organize", partial(open_book_menu, context), session.is_organizer and players)

    def _turn(self, rows: int) -> None:
        turn_to(self._context, replace(self._request, start=max(0, self._club.start + rows)))
