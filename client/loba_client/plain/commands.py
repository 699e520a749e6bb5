"""What each typed command does."""

import difflib
import re
from collections.abc import Awaitable, Callable, Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING, TypeAlias, TypeVar, get_args

from loba_client import wording
from loba_client.charset import on_latin_layout
from loba_client.hand import ORDERS
from loba_client.meanings import Meaning, meanings, meanings_onto, suggestions
from loba_client.plain import reports
from loba_client.plain.typed_cards import read_cards
from loba_client.powers import leaving, powers
from loba_client.replay import Replay
from loba_client.table_form import TableForm, number_or_word
from loba_client.texts import LANGUAGES, Phrase, Words
from loba_common.advice import Level
from loba_common.cards import Cards, without
from loba_common.moves import Discard, Draw, Move, Ready, Reenter, Undo
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.view import View
from loba_protocol import requests as rq
from loba_protocol.messages import GameRecord, TableInfo
from loba_protocol.text import checked_chat

if TYPE_CHECKING:
    from loba_client.plain.console import Console

T = TypeVar("T")
Command: TypeAlias = Callable[[str], Awaitable[None] | None]

_OTHER_NAMES = {
    "draw": "s robar колода",
    "take": "d levantar взять",
    "meld": "play bajar выложить",
    "lay": "agregar подложить",
    "discard": "x throw tirar сбросить",
    "undo": "u deshacer отмена",
    "hint": "h pista совет",
    "hand": "mano карты",
    "table": "mesa стол",
    "ready": "listo дальше",
    "say": "t chat decir сказать",
    "help": "? ayuda помощь справка",
    "quit": "exit salir выйти",
}
_ALIASES = {alias: name for name, aliases in _OTHER_NAMES.items() for alias in aliases.split()}


class Commands:
    def __init__(self, console: "Console") -> None:
        self._console = console
        self._session = console.session
        self._settings = console.evening.settings
        self._replay: Replay | None = None
        bare: dict[str, Callable[[], Awaitable[None] | None]] = {
            "help": lambda: self._tell(*(Phrase(f"plain.help_{n}") for n in range(1, 7))),
            "rules": self._rules,
            "tables": self._sender(rq.ListTables(follow=True)),
            "start": self._sender(rq.Start()),
            "undo": lambda: self._move(Undo()),
            "ready": lambda: self._move(Ready()),
            "plays": self._plays,
            "hint": self._sender(rq.AskHint()),
            "hand": lambda: self._tell(reports.hand(*self._game(), self._settings.now.order)),
            "table": lambda: self._tell(*reports.whole_table(self._table(), self._game()[1])),
            "manage": self._manage,
            "rematch": self._sender(rq.Rematch()),
            "standings": self._standings,
            "leave": self._leave,
            "quit": self._quit,
        }
        self.by_name: dict[str, Command] = {name: _bare(name, run) for name, run in bare.items()}
        self.by_name |= {
            "new": self._new,
            "join": lambda rest: self._send(rq.Join(self._table_number(rest))),
            "watch": lambda rest: self._send(rq.Watch(self._table_number(rest))),
            "bot": lambda rest: self._send(rq.AddBot(_one_of(get_args(Level), rest or "normal"))),
            "say": lambda rest: self._send(rq.Say(checked_chat(rest))),
            "draw": self._draw,
            "take": self._take,
            "meld": self._meld,
            "lay": self._lay,
            "discard": self._discard,
            "reenter": lambda rest: self._move(Reenter(_yes(rest))),
            "order": lambda rest: self._settings.remember(order=_one_of(ORDERS, rest)),
            "lang": lambda rest: self._settings.remember(language=_one_of(list(LANGUAGES), rest)),
            "bell": lambda rest: self._settings.remember(alerts=_yes(rest)),
            "games": lambda rest: self._send(rq.ListGames(_number(rest) if rest else None)),
            "replay": lambda rest: self._session.fetch_game(_number(rest), self._show_replay),
            "next": lambda rest: self._step(_number(rest or "1")),
            "back": lambda rest: self._step(-_number(rest or "1")),
        }

    async def run(self, line: str) -> None:
        typed, rest = [*line.split(maxsplit=1), ""][:2]
        word = on_latin_layout(typed)
        name = _ALIASES.get(typed.lower()) or _ALIASES.get(word, word)
        if name not in self.by_name:
            near = difflib.get_close_matches(word[:20], self.by_name, n=1)
            raise Refusal("no_such_command", word=typed[:20], near=near[0] if near else "help")
        if pending := self.by_name[name](rest.strip()):
            await pending

    def _tell(self, *lines: Words) -> None:
        self._console.tell(*lines)

    def _send(self, request: rq.Request) -> None:
        self._session.outbox.send(request)

    def _sender(self, request: rq.Request) -> Callable[[], None]:
        return lambda: self._send(request)

    def _move(self, *steps: Move) -> None:
        self._session.move(steps)

    def _table(self) -> TableInfo:
        if self._session.table is None:
            raise Refusal("not_at_a_table")
        return self._session.table

    def _game(self) -> tuple[Rules, View]:
        rules = self._table().rules
        if self._session.view is None:
            raise Refusal("not_started")
        return rules, self._session.view

    def _my_turn(self) -> tuple[Rules, View]:
        """Refuses before anything is asked about the cards."""
        rules, view = self._game()
        if not view.my_turn:
            raise Refusal("hand_is_over" if view.result else "not_your_turn")
        return rules, view

    def _table_number(self, typed: str) -> int:
        tables = list(self._session.listing.tables)
        return tables[0] if len(tables) == 1 and not typed else _number(typed)

    def _rules(self) -> None:
        table = self._session.table
        self._tell(*wording.how_to_play(), *(wording.rule_sentences(table) if table else ()))

    def _new(self, typed: str) -> None:
        assert self._session.welcome
        form = TableForm(self._session.welcome)
        for word in re.sub(r"\s*=\s*", "=", typed.lower().replace("-", "_")).split():
            field, equals, value = word.rpartition("=")
            form.set(field if equals else "preset", number_or_word(value) if equals else value)
        self._send(form.request())

    def _standings(self) -> None:
        session = self._session
        session.outbox.send(
            rq.GetStandings(), lambda: self._tell(*reports.standings(session.standings))
        )

    def _plays(self) -> None:
        plays = map(wording.meaning_phrase, suggestions(*self._game()))
        self._tell(*(list(plays) or [Phrase("refusal.no_play")]))

    def _draw(self, typed: str) -> None:
        self._move(Draw(_one_of(("stock", "discard"), typed or "stock")))

    async def _take(self, typed: str) -> None:
        rules, view = self._game()
        if not (view.my_turn and view.phase == "draw" and view.discard):
            self._move(Draw("discard"))
            return
        cards = await self._cards(typed, (*view.hand, view.discard))
        if cards in ((), (view.discard,)):
            if rules.take == "free" or not (plays := suggestions(rules, view)):
                self._move(Draw("discard"))
            else:
                await self._settle(plays, view)
            return
        # The discard is part of the play, whether or not it was named.
        cards = cards if view.discard in cards else (*cards, view.discard)
        await self._settle(meanings(rules, view, cards, take=True), view)

    async def _meld(self, typed: str) -> None:
        rules, view = self._my_turn()
        if not (cards := await self._cards(typed, view.hand)):
            raise Refusal("name_cards")
        found = meanings(rules, view, cards, take=False)
        await self._settle([each for each in found if each.onto is None] or found, view)

    async def _lay(self, typed: str) -> None:
        rules, view = self._my_turn()
        parts = re.fullmatch(r"(?:off\s+)?(.*?)(?:\s+(?:on|en|на)\s+(\w))?", typed, re.IGNORECASE)
        if not parts or not (cards := await self._cards(parts[1], view.hand)):
            raise Refusal("name_cards")
        if parts[2]:
            meld = ascii_lowercase.find(on_latin_layout(parts[2]))
            await self._settle(meanings_onto(rules, view, meld, cards, take=False), view)
        else:
            found = meanings(rules, view, cards, take=False)
            await self._settle([each for each in found if each.onto is not None] or found, view)

    async def _discard(self, typed: str) -> None:
        cards = await self._cards(typed, self._my_turn()[1].hand)
        if len(cards) != 1:
            raise Refusal("name_one_card")
        self._move(Discard(cards[0]))

    async def _cards(self, typed: str, held: Cards) -> Cards:
        named = read_cards(typed)
        cards = tuple(options[0] for _, options in named if len(options) == 1)
        for word, options in named:
            if len(options) == 1:
                continue
            fitting = [card for card in options if card in without(held, cards)]
            if not fitting:
                raise Refusal("card_not_held", card=word.upper())
            question = Phrase("plain.which_card", word=word.upper())
            cards += (await self._choose(question, fitting, fitting),)
        without(held, cards)
        return cards

    async def _settle(self, found: list[Meaning], view: View) -> None:
        phrases = list(map(wording.meaning_phrase, found))
        meaning = await self._choose(Phrase("ask.which"), found, phrases)
        if self._game()[1].seq != view.seq:
            raise Refusal("stale")
        self._move(*meaning.steps)

    async def _choose(self, question: Words, options: Sequence[T], names: Sequence[Words]) -> T:
        return options[await self._console.choose(question, names) if len(options) > 1 else 0]

    async def _manage(self) -> None:
        table = self._table()
        if not (offered := list(powers(table, self._session.view))):
            raise Refusal("bad_seat")
        chosen = await self._console.choose(Phrase("host.title"), [words for words, _ in offered])
        if self._table() != table:
            raise Refusal("stale")
        self._send(offered[chosen][1])

    async def _leave(self) -> None:
        outcome = leaving(self._table())
        if outcome.key == "leave.table" or await self._sure(outcome):
            self._send(rq.Leave())

    async def _quit(self) -> None:
        if not self._console.evening.options.host_game or await self._sure(Phrase("leave.host")):
            raise EOFError

    async def _sure(self, outcome: Phrase) -> bool:
        options = [Phrase("leave.stay"), outcome]
        return bool(await self._console.choose(Phrase("leave.question"), options))

    def _show_replay(self, record: GameRecord) -> None:
        try:
            self._replay = Replay(record)
        except Refusal:
            self._tell(Phrase("refusal.damaged_game"))
        else:
            self._step(0)
            self._tell(Phrase("plain.replay_help"))

    def _step(self, by: int) -> None:
        if self._replay is None:
            raise Refusal("no_replay")
        self._replay.step(by)
        self._tell(*reports.replay_step(self._replay, self._settings.now.order))


def _bare(name: str, run: Callable[[], Awaitable[None] | None]) -> Command:
    def command(rest: str) -> Awaitable[None] | None:
        if rest and name != "help":
            raise Refusal("no_arguments", word=name)
        return run()

    return command


def _number(typed: str) -> int:
    if isinstance(number := number_or_word(typed), str):
        raise Refusal("needs_number")
    return number


def _one_of(choices: Sequence[T], typed: str) -> T:
    for choice in choices:
        if choice == on_latin_layout(typed):
            return choice
    raise Refusal("needs_one_of", choices=", ".join(map(str, choices)))


def _yes(typed: str) -> bool:
    answers = dict.fromkeys(("y", "on", "si", "sí", "да"), "yes") | dict.fromkeys(
        ("n", "off", "нет"), "no"
    )
    return _one_of(("yes", "no"), answers.get(typed.lower(), typed)) == "yes"
