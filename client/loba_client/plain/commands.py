"""Which word does what. The name of any action that is open is a command too."""

import difflib
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from loba_client.model.client import Client
from loba_client.model.club.past_games import open_replay, review_action
from loba_client.model.club.person import open_player
from loba_client.model.club.replay import PACES, Replay
from loba_client.model.club.result import open_result
from loba_client.model.dialogs import Menu
from loba_client.model.lobby.new_pad import NewPad
from loba_client.model.lobby.new_table import NewTable
from loba_client.model.numbers import number_or_word
from loba_client.model.places import Room
from loba_client.model.play.play_options import play_phrase
from loba_client.model.play.playing import Playing
from loba_client.model.session.settings import ORDERS
from loba_client.model.table.adding_bots import bots_menu
from loba_client.model.tournament.new_tournament import NewTournament
from loba_client.plain import card_commands, reports
from loba_client.plain.club_commands import PadCommands, club, standings
from loba_client.plain.replay_commands import ReplayCommands
from loba_client.texts import LANGUAGES, Phrase
from loba_client.texts.charset import on_latin_layout
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol.lobby import Join, ListTables, Terms, Watch
from loba_protocol.requests import Request
from loba_protocol.tables import TableInfo

T = TypeVar("T")

# Words for actions that are somewhere in the model, though perhaps not where the player is.
_ACTIONS = ("start", "undo", "ready", "hint", "manage", "move", "leave", "quit")
_LEAD_ON = (
    "announce",
    "mute",
    "sit",
    "stop",
    "react",
    "emblem",
)  # `mute Beto` chooses Beto from the menu
# What these do is another command's job here, or takes a screen.
_NO_COMMANDS = {
    "talk",
    "play",
    "suggest",
    "clear",
    "shift_left",
    "shift_right",
    "flip",
    "lobby",
    "stay_out",
    "take_over",
    "end_turn",
}
_OTHER_NAMES = {
    "draw": "s robar колода",
    "take": "d levantar взять",
    "meld": "play bajar выложить",
    "lay": "agregar подложить",
    "discard": "x throw tirar сбросить",
    "swap": "cambiar обменять",
    "flip": "destapar открыть",
    "bury": "b enterrar убрать",
    "pass": "n end paso пас",
    "undo": "u deshacer отмена",
    "hint": "h pista совет",
    "review": "análisis analisis разбор",
    "hand": "mano карты",
    "table": "mesa стол",
    "sheet": "planilla счёт",
    "ready": "listo дальше",
    "reenter": "reenganche",
    "plays": "jugadas",
    "start": "empezar",
    "rules": "reglas",
    "rematch": "revancha",
    "standings": "posiciones",
    "leave": "irse",
    "say": "t chat decir сказать",
    "help": "? ayuda помощь справка",
    "quit": "exit salir выйти",
}
_ALIASES = {alias: name for name, aliases in _OTHER_NAMES.items() for alias in aliases.split()}


class Commands:
    def __init__(self, client: Client, tell: Callable[..., None]) -> None:
        self._client = client
        self._session = client.session
        self._tell = tell
        self._replay = ReplayCommands(client, tell)
        settings, pads = client.settings, PadCommands(client, self._number)
        self._bare: dict[str, Callable[[], object]] = {
            "rules": partial(client.do, "help"),
            "tables": lambda: self._send(ListTables(follow=True)),
            "options": lambda: client.do("new"),
            **{
                part: partial(club, client, f"all {part}") for part in ("games", "debts", "ratings")
            },
            "standings": partial(standings, client, tell),
            "plays": self._plays,
            "flip": partial(card_commands.sheet_move, client, "draw"),
            "bury": partial(card_commands.sheet_move, client, "bury"),
            "pass": partial(card_commands.sheet_move, client, "end_turn"),
            "hand": self._hand,
            "table": lambda: tell(*reports.whole_table(*self._game(), self._session.aids)),
            **{name: partial(client.do, name) for name in _ACTIONS},
        }
        self._with_words: dict[str, Callable[[str], object]] = {
            "help": lambda _: self._help(),
            "new": self._new,
            "rematch": self._rematch,
            "new_tournament": self._new_tournament,
            "player": lambda rest: open_player(client, rest) if rest else club(client, "ratings"),
            # A number may be typed before the lobby's list has it, so the server decides.
            "join": lambda rest: self._join(self._table_number(rest)),
            "watch": lambda rest: self._send(Watch(self._table_number(rest))),
            "bot": self._bot,
            "say": self._say,
            "draw": self._draw,
            "take": partial(card_commands.take, client),
            "meld": partial(card_commands.meld, client),
            "lay": partial(card_commands.lay, client),
            "swap": partial(card_commands.swap, client),
            "discard": partial(card_commands.discard, client),
            "reenter": lambda rest: client.do("reenter" if _yes(rest) else "stay_out"),
            "order": lambda rest: settings.remember(order=_one_of(ORDERS, rest)),
            "lang": lambda rest: settings.remember(language=_one_of(list(LANGUAGES), rest)),
            "bell": lambda rest: settings.remember(alerts=_yes(rest)),
            "club": partial(club, client),
            "result": lambda rest: open_result(client, self._number(rest)),
            "scorepad": self._scorepad,
            "pad": pads.show,
            "score": pads.score,
            "correct": pads.correct,
            "replay": lambda rest: open_replay(client, self._number(rest)),
            "review": self._review,
            "next": lambda rest: self._replay.step(self._number(rest or "1")),
            "back": lambda rest: self._replay.step(-self._number(rest or "1")),
            "jump": lambda rest: self._replay.jump(self._number(rest)),
            "follow": self._replay.follow,
            "auto": lambda rest: self._replay.run(_one_of(list(PACES), rest or "normal")),
        }

    def names(self) -> list[str]:
        return sorted({*self._bare, *self._with_words, *self._further_actions()})

    def knows(self, line: str) -> bool:
        return _name(line.split()[0]) in self.names()

    def run(self, line: str) -> None:
        typed, rest = [*line.split(maxsplit=1), ""][:2]
        name = _name(typed)
        self._replay.pause()
        if not self.knows(typed):
            near = difflib.get_close_matches(name[:20], self.names(), n=1)
            raise Refusal("no_such_command", word=typed[:20], near=near[0] if near else "help")
        if name in self._with_words:
            self._with_words[name](rest.strip())
        elif rest and name in _LEAD_ON:
            self._client.do(name)
            self._go_on(rest.strip())
        elif rest:
            raise Refusal("no_arguments", word=name)
        else:
            self._bare.get(name, partial(self._client.do, name))()

    def _go_on(self, typed: str) -> None:
        """The rest of a line answers what its first word has opened."""
        client = self._client
        if client.question:
            client.answer(typed)
        elif isinstance(menu := client.dialog, Menu):
            for item in menu.items():
                if item.name.casefold() == typed.casefold():
                    client.choose(menu, item)
                    break

    def _rematch(self, typed: str) -> None:
        if not typed:
            self._client.do("rematch")
            return
        new = NewTable(self._client, self._game()[0])
        self._fill(new.form.set, typed)
        new.form.options()  # refuses a contradiction in the words that were typed
        new.open.run()

    def _further_actions(self) -> list[str]:
        taken = {*self._bare, *self._with_words, *_NO_COMMANDS}
        actions = self._client.actions().values()
        return [a.name for a in actions if a.open and ":" not in a.name and a.name not in taken]

    def _help(self) -> None:
        self._tell(*(Phrase(f"plain.help_{n}") for n in range(1, 7)))
        self._tell(Phrase("plain.help_season"), Phrase("plain.help_pads"))
        if table := self._session.table:
            self._tell(*reports.house_commands(table.rules))
        actions = self._client.actions()
        for name in self._further_actions():
            self._tell(Phrase("plain.row", name=name, cells=actions[name].label))

    def _send(self, request: Request) -> None:
        self._session.outbox.send(request)

    def _game(self) -> tuple[TableInfo, View]:
        table, view = self._client.place.session.table, self._client.place.session.view
        if table is None or view is None:
            raise Refusal("not_started" if table else "not_at_a_table")
        return table, view

    def _table_number(self, typed: str) -> int:
        tables = list(self._session.listing.tables)
        return tables[0] if len(tables) == 1 and not typed else self._number(typed)

    def _join(self, number: int) -> None:
        """Typing it accepts the terms that were printed with the table, and no others."""
        row = self._session.listing.tables.get(number)
        self._send(Join(number, row.terms if row else Terms()))

    def _hand(self) -> None:
        table, view = self._game()
        self._tell(reports.hand(table.rules, view, self._client.settings.now.order))

    def _new(self, typed: str) -> None:
        new = NewTable(self._client)
        self._fill(new.form.set, typed)
        new.form.options()  # refuses a contradiction in the words that were typed
        new.open.run()

    def _new_tournament(self, typed: str) -> None:
        if not typed:
            self._client.do("new_tournament")
            return
        new = NewTournament(self._client)
        self._fill(new.set, typed)
        new.open.run()

    def _scorepad(self, typed: str) -> None:
        if not typed:
            self._client.do("scorepad")
            return
        names, _, rules = typed.partition(";")
        (new := NewPad(self._client)).add(names)
        self._fill(new.set, rules)
        new.open.run()

    def _bot(self, typed: str) -> None:
        levels = {item.name: item for item in bots_menu(self._client).items()}
        levels[_one_of(list(levels), typed or "normal")].run()

    def _say(self, text: str) -> None:
        if not isinstance(self._client.place, Room):
            raise Refusal("offline")
        self._client.place.say(text)

    def _plays(self) -> None:
        place = self._client.place
        plays = place.selection.suggestions if isinstance(place, Playing) else []
        self._tell(*(list(map(play_phrase, plays)) or [Phrase("refusal.no_play")]))

    def _draw(self, typed: str) -> None:
        if _one_of(("stock", "discard"), typed or "stock") == "stock":
            self._client.do("draw")
        else:
            card_commands.take(self._client, "")

    def _review(self, typed: str) -> None:
        client = self._client
        if not typed and isinstance(client.dialog, Replay):
            typed = str(client.dialog.number)
        if not typed and "review" in client.actions():
            client.do("review")
        else:
            review_action(client, self._number(typed)).run()

    def _fill(self, set_field: Callable[[str, int | str], None], typed: str) -> None:
        for word in re.sub(r"\s*=\s*", "=", typed.lower().replace("-", "_")).split():
            field, equals, value = word.rpartition("=")
            if equals:
                set_field(field, number_or_word(value, self._client.settings.language))
            else:
                set_field("preset", value)

    def _number(self, typed: str) -> int:
        if isinstance(number := number_or_word(typed, self._client.settings.language), str):
            raise Refusal("needs_number")
        return number


def _name(typed: str) -> str:
    word = on_latin_layout(typed)
    return _ALIASES.get(typed.lower()) or _ALIASES.get(word, word)


def _one_of(choices: Sequence[T], typed: str) -> T:
    for choice in choices:
        if choice == on_latin_layout(typed):
            return choice
    raise Refusal("needs_one_of", choices=", ".join(map(str, choices)))


def _yes(typed: str) -> bool:
    answers = dict.fromkeys(("y", "on", "s", "si", "sí", "да"), "yes") | dict.fromkeys(
        ("n", "off", "нет"), "no"
    )
    return _one_of(("yes", "no"), answers.get(typed.lower(), typed)) == "yes"
