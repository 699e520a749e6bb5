"""One finished game: its places and its sheet, and agreeing to it or putting it right."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club import words
from loba_client.model.club.past_games import open_replay, review_action
from loba_client.model.dialogs import Page, Poster, Section
from loba_client.model.scorepad.page import open_pad_once
from loba_client.model.session.choosing import choose, confirmed
from loba_client.model.session.context import Context
from loba_client.model.session.written import sheet_of
from loba_client.model.sheets import Sheet
from loba_client.texts import Phrase, Words
from loba_common.scorepad import game_of
from loba_protocol.book import GameResult, GetResult
from loba_protocol.club import GetStandings, Standings
from loba_protocol.messages import Message
from loba_protocol.scorepads import ConfirmResult, CorrectResult, VoidResult


def open_result(context: Context, game: int) -> None:
    def show(result: GameResult) -> None:
        context.open(_ResultPage(context, result).page)

    context.results_seen.add(game)
    context.session.outbox.ask(GetResult(game), GameResult, show)


def share_game(context: Context, game: int) -> None:
    def show(result: GameResult) -> None:
        row = result.row
        title, headline = words.date_of(row.ended), Phrase("pad.wins", name=row.winner)
        about = Phrase("tournament.names", names=_about(result))
        context.share(
            Poster(f"game-{game}", title, about, headline, _places(result), _sheet(result))
        )

    context.session.outbox.ask(GetResult(game), GameResult, show)


class _ResultPage:
    def __init__(self, context: Context, result: GameResult) -> None:
        self._context, self._result, self._game = context, result, result.row.game
        self._outbox = context.session.outbox
        title = Phrase("result.title", game=self._game)
        self.page = Page("result", title, self._sections, self._actions, self._follow)
        self.page.prompt = self._prompt

    def _follow(self, message: Message) -> None:
        if isinstance(message, Standings):
            keep, close = partial(setattr, self, "_result"), partial(self._context.close, self.page)
            self._outbox.ask(GetResult(self._game), GameResult, keep, lambda _: close())

    def _sections(self) -> Iterator[Section]:
        result = self._result
        yield _places(result)
        about = Phrase("tournament.names", names=[words.date_of(result.row.ended), *_about(result)])
        yield Section("", [about], sheet=_sheet(result))

    def _prompt(self) -> Words:
        names = self._result.row.unconfirmed
        if self._context.session.name in names:
            return Phrase("result.yours_waits")
        return Phrase("result.waits", names=names) if names else ""

    def _actions(self) -> Iterator[Action]:
        context, session, row = self._context, self._context.session, self._result.row
        may = session.name in row.unconfirmed or (session.is_organizer and row.unconfirmed)
        agree = partial(self._outbox.send, ConfirmResult(row.game), context.sender(GetStandings()))
        yield action("agree", agree, may, "confirm_all" if session.is_organizer else "confirm_own")
        yield action(
            "see_again", partial(open_replay, context, row.game), not row.written, "replay"
        )
        yield review_action(context, row.game, not row.written)
        yield action("share", partial(share_game, context, row.game))
        yield action("correct", self._put_right, session.is_organizer, "put_right")

    def _put_right(self) -> None:
        def opened() -> None:
            pads = context.session.pads.items()
            open_pad_once(context, next((n for n, pad in pads if pad.corrects == game), 0))

        def item(name: str, run: partial[None]) -> Action:
            return Action(name, run, Phrase(f"result.{name}"), about=Phrase(f"result.{name}_about"))

        context, game, send = self._context, self._game, self._outbox.send
        void = confirmed(context, item("void", partial(send, VoidResult(game))))
        correct = item("correct", partial(send, CorrectResult(game), opened))
        choose(context, self.page.title, [correct, void])


def _about(result: GameResult) -> list[Words]:
    row = result.row
    about: list[Words] = [Phrase("result.about", n=row.hands, preset=row.preset)]
    about += [Phrase("result.real_cards")] * row.written
    return about + [Phrase("result.unconfirmed")] * bool(row.unconfirmed)


def _places(result: GameResult) -> Section:
    columns = ["result.total", *["standings.chips"] * bool(result.row.pot)]
    rows = [
        (Phrase("club.placed", n=seat.place, name=seat.name), str(seat.total), f"{seat.chips:+}")
        for seat in sorted(result.seats, key=lambda seat: seat.place)
    ]
    return Section("", (), list(map(Phrase, columns)), [row[: len(columns) + 1] for row in rows])


def _sheet(result: GameResult) -> Sheet:
    return sheet_of(game_of(result.written, result.row.players), result.row.players)
