"""Which key or click does what, on each screen."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from string import digits
from typing import NamedTuple

from loba_client.keys import KEYS
from loba_client.model.actions import Action
from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page, Question
from loba_client.model.menus import menu_of
from loba_client.model.numbers import number_or_word
from loba_client.model.places import InLobby, Outside, WaitingRoom
from loba_client.model.play.playing import Playing
from loba_client.model.table.leaving import ways_out
from loba_client.texts import Phrase, Words
from loba_client.tui.cursors import Cursors

CARD_KEYS = "1234567890"
# The same keys without Shift, on the AZERTY layouts of France and of Belgium and Macs.
_UNSHIFTED_CARD_KEYS = ("&é\"'(-è_çà", "&é\"'(§è!çà")

# Their keys work, and `+` lists them.
_NOT_ON_THE_BAR_IN_A_GAME = ("sheet", "invite", "organize", "react")
_NOR_AFTER_IT = ("replay", "flip", "standings", "tournament", "manage", "settings")
_WITHOUT_A_KEY = ("leave", "quit", "take_over")  # `q` and any key stand for these
# Where these do not work, their key says why. That of any other is then just a stray letter.
_EXPLAINED = (
    "bury",
    "end_turn",
    "draw",
    "take",
    "play",
    "discard",
    "suggest",
    "undo",
    "hint",
    "clear",
    "shift_left",
    "shift_right",
)
# Giving up a game has none: no slip may delete one.
_ITEM_KEYS = {"stay": "n", "leave": "l", "quit": "y", "more": "m"}
_YES = {"es": "s"}  # shown in place of `y`, which works too
_PAGE_LINES, _LOG_STEP = 15, 3


class Binding(NamedTuple):
    """`key` is a key's name, or a click's such as `meld:3`. One with a label is on the key bar."""

    key: str
    run: Callable[[], object]
    label: Words | None = None


def item_key(menu: Menu, item: Action, index: int, language: str = "") -> str:
    key = str(index + 1) if menu.numbered and index < 9 else _ITEM_KEYS.get(item.name, "")
    return _YES.get(language, key) if key == "y" else key


def place_bindings(client: Client, cursors: Cursors) -> Iterator[Binding]:
    """Where two have the same key, the first counts."""
    place, actions = client.place, client.actions()
    if isinstance(place, Outside):
        yield _bound("q", actions["quit"])
        return
    if isinstance(place, InLobby):
        yield from _lobby(place, actions, cursors)
    elif isinstance(place, Playing) and place.view.hand:
        yield from _hand(place, actions)
    yield from _by_name(client, actions.values())
    if isinstance(place, WaitingRoom):
        yield Binding("enter", actions["start"].run)
    if actions.get("ready") and actions["ready"].open:
        yield Binding(" ", actions["ready"].run)
    leave = Phrase("action.leave" if client.session.table else "action.quit")
    yield Binding("q", client.opener(ways_out), leave)
    yield Binding("l", partial(client.open, Page("log", Phrase("panel.log"), tuple)))
    for key, step in (("pageup", 1), ("wheel-up", 1), ("pagedown", -1), ("wheel-down", -1)):
        yield Binding(key, partial(cursors.scroll_log, step * _LOG_STEP, len(client.session.log)))


def dialog_bindings(client: Client, cursors: Cursors) -> Iterator[Binding]:
    dialog = client.dialog
    assert dialog
    close = partial(client.close, dialog)
    if isinstance(dialog, Menu):
        yield from _menu(client, dialog, cursors)
        if dialog.required:
            yield Binding("q", client.quit, Phrase("action.quit"))
            return
    elif isinstance(dialog, Replay):
        yield from _replay(client, dialog)
    yield Binding(
        "escape", close, Phrase("action.close" if type(dialog) is Replay else "action.back")
    )
    yield Binding("q", close)
    if isinstance(dialog, Page):
        yield from _tabs_and_links(dialog, cursors)
        yield from _by_name(client, dialog.actions())
        yield from _log(client, cursors) if dialog.name == "log" else _page(dialog, cursors)
        yield from (Binding(key, close) for key in ("enter", "?"))


def _bound(key: str, action: Action) -> Binding:
    return Binding(key, action.run, action.label if action.open else None)


def _by_name(client: Client, actions: Iterable[Action]) -> Iterator[Binding]:
    rest = {action.name: action for action in actions}
    view = client.session.view
    over = view and view.winner is not None and client.dialog is None
    unlisted = (
        "games",
        *(_NOT_ON_THE_BAR_IN_A_GAME if view else ()),
        *(_NOR_AFTER_IT if over else ()),
    )
    for name, key in KEYS.items():
        action = rest.pop(name, None)
        if action and action.open and name in unlisted:
            rest[name] = action
            yield Binding(key, action.run)
        elif action and (action.open or name in _EXPLAINED):
            if key == "y" and (yes := _YES.get(client.settings.language)):
                yield _bound(yes, action)
                action = action._replace(open=False)
            yield _bound(key, action)
    yield from (Binding(name, action.run) for name, action in rest.items() if ":" in name)
    if more := [a for n, a in rest.items() if a.open and ":" not in n and n not in _WITHOUT_A_KEY]:
        menu = menu_of(client, "more", Phrase("ask.title"), more)
        yield Binding("+", partial(client.open, menu), Phrase("action.more"))


def _lobby(lobby: InLobby, actions: dict[str, Action], cursors: Cursors) -> Iterator[Binding]:
    rows, row = lobby.rows, cursors.pointed(lobby)
    if row is None:
        yield _bound("enter", actions["new"])
        yield Binding("n", actions["new"].run)
        return

    def way_in(table: int) -> Action:
        if pad := actions.get(f"pad:{table}"):
            return pad
        return join if (join := actions[f"join:{table}"]).open else actions[f"watch:{table}"]

    def step(by: int) -> None:
        cursors.table = rows[(rows.index(row) + by) % len(rows)].table

    yield _bound("enter", way_in(row.table))
    yield _bound("n", actions["new"])
    yield _bound(
        "w", actions.get(f"watch:{row.table}", way_in(row.table))._replace(open=lobby.may_sit(row))
    )
    yield Binding("up", partial(step, -1))
    yield Binding("down", partial(step, 1), Phrase("action.down") if rows[1:] else None)
    yield from (Binding(f"table:{each.table}", way_in(each.table).run) for each in rows)


def _hand(place: Playing, actions: dict[str, Action]) -> Iterator[Binding]:
    selection = place.selection
    for row in (CARD_KEYS, *_UNSHIFTED_CARD_KEYS):
        for index, key in enumerate(row[: len(place.view.hand)]):
            yield Binding(key, actions[f"card:{index}"].run)
    cursor = selection.cursor
    yield Binding(" ", actions["draw" if cursor is None else f"card:{cursor}"].run)
    yield Binding("s-tab", partial(selection.suggest, -1))
    yield Binding("left", partial(selection.move_cursor, -1))
    yield Binding("right", partial(selection.move_cursor, 1))


def _menu(client: Client, menu: Menu, cursors: Cursors) -> Iterator[Binding]:
    items, at = menu.items(), cursors.item(menu)
    here = items[at]

    def point(index: int) -> None:
        cursors.point(menu, index % len(items))

    def choose(index: int, step: int = 1) -> None:
        point(index)
        adjust = items[index].adjust
        adjust(step) if adjust else client.choose(menu, items[index])
        names = [item.name for item in menu.items()] if items[index].fold else []
        if items[index].name in names:  # a group above it may have folded
            cursors.positions[menu] = names.index(items[index].name)

    def start_typing(question: Question) -> None:
        client.question = question

    if press := menu.keypad:
        yield Binding("enter", partial(press, "next"), items[-1].label)
        yield Binding("+", partial(press, "+"), Phrase("pad.add_up"))
        yield Binding("backspace", partial(press, "erase"))
        yield from (Binding(digit, partial(press, digit)) for digit in digits)
    if menu.submit and here.adjust:
        yield Binding("enter", partial(client.choose, menu, menu.submit), menu.submit.label)
    elif menu.submit and any(item.fold for item in items):  # Enter is this row's own
        yield Binding("o", partial(client.choose, menu, menu.submit), menu.submit.label)
    if typed := here.set_typed:
        for digit in digits:
            yield Binding(digit, partial(start_typing, Question(here.label, typed, typed=digit)))
    yield Binding("enter", partial(choose, at), Phrase("action.choose"))
    yield Binding("up", partial(point, at - 1), Phrase("action.up"))
    yield Binding("down", partial(point, at + 1), Phrase("action.down"))
    for key, step in (("tab", 1), ("s-tab", -1), ("wheel-down", 1), ("wheel-up", -1)):
        yield Binding(key, partial(point, at + step))
    if here.fold in ("folded", "unfolded"):
        yield Binding("right" if here.fold == "folded" else "left", partial(choose, at))
    if here.adjust:
        yield Binding("right", partial(here.adjust, 1), Phrase("action.change"))
        yield Binding("left", partial(here.adjust, -1))
    for index, item in enumerate(items):
        yield Binding(f"item:{index}", partial(choose, index))
        yield Binding(f"less:{index}", partial(choose, index, -1))
        yield from (Binding(f"choice:{each.name}", each.run) for each in item.choices)
        for language in ("", client.settings.language):
            yield Binding(item_key(menu, item, index, language), partial(choose, index))


def _replay(client: Client, replay: Replay) -> Iterator[Binding]:
    def ask_for_a_hand(typed: str) -> None:
        label = Phrase("replay.which_hand", n=replay.steps[-1].hand_no)
        number = partial(number_or_word, language=client.settings.language)
        client.question = Question(label, lambda n: replay.jump(number(n)), typed=typed)

    yield from _by_name(client, replay.actions())
    yield Binding("j", partial(ask_for_a_hand, ""), Phrase("action.jump"))
    yield from (Binding(digit, partial(ask_for_a_hand, digit)) for digit in digits)
    ends = len(replay.steps)
    steps = {" ": 1, "wheel-down": 1, "wheel-up": -1, "home": -ends, "end": ends}
    yield from (Binding(key, partial(replay.step, step)) for key, step in steps.items())


def _tabs_and_links(page: Page, cursors: Cursors) -> Iterator[Binding]:
    ways = ("tab", "s-tab", "club.when"), ("right", "left", "club.what")
    for tabs, (on, back, label) in zip(filter(None, page.tabs), ways, strict=False):
        at = next((n for n, tab in enumerate(tabs) if tab.chosen), -1)
        yield Binding(on, tabs[(at + 1) % len(tabs)].run, Phrase(label))
        yield Binding(back, tabs[max(at, 0) - 1].run)
        yield from (Binding(f"tab:{tab.name}", tab.run) for tab in tabs)
    if link := cursors.link(page):
        yield Binding("enter", link.run, Phrase("action.choose"))
        yield Binding("down", partial(cursors.step_link, page, 1))
        yield Binding("up", partial(cursors.step_link, page, -1))
        yield from (Binding(each.name, each.run) for each in page.links)


def _page(page: Page, cursors: Cursors) -> Iterator[Binding]:
    top, scroll = cursors.top(page, cursors.hidden_lines), partial(cursors.scroll_page, page)
    more = top < cursors.hidden_lines
    yield Binding("pagedown", partial(scroll, _PAGE_LINES), Phrase("action.down") if more else None)
    yield Binding("pageup", partial(scroll, -_PAGE_LINES), Phrase("action.up") if top else None)
    steps = {"down": 1, "up": -1, "wheel-down": 3, "wheel-up": -3, " ": _PAGE_LINES}
    yield from (Binding(key, partial(scroll, step)) for key, step in steps.items())


def _log(client: Client, cursors: Cursors) -> Iterator[Binding]:
    """It scrolls by entries, so that only those in sight are ever laid out."""
    length, older = len(client.session.log), cursors.log_step

    def scroll(key: str, entries: int, label: Words | None = None) -> Binding:
        return Binding(key, partial(cursors.scroll_log, entries, length), label)

    yield scroll(
        "pagedown", -(older or _LOG_STEP), Phrase("action.down") if cursors.log_scroll else None
    )
    yield scroll("pageup", older, Phrase("action.up") if older else None)
    steps = {"up": min(older, 1), "wheel-up": min(older, _LOG_STEP), "down": -1, " ": -_LOG_STEP}
    steps |= {"wheel-down": -_LOG_STEP, "end": -length}
    yield from (scroll(key, entries) for key, entries in steps.items())
