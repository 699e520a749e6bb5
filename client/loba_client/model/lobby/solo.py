"""Sit down against bots, or go on with the saved game. The first time, ask which game."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.lobby.new_pad import NewPad
from loba_client.model.lobby.table_form import TableForm
from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.texts import Phrase, Words
from loba_common.advice import LEVELS, Level
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_protocol.basics import Ping
from loba_protocol.lobby import Leave
from loba_protocol.tables import AddBot, Start

SOLO_BOTS = 2
GAMES = ("basic", "argentina")  # the tutorial has a course for each
_BOT_COUNTS = range(1, MAX_SEATS)


class SoloWishes(NamedTuple):
    preset: str | None = None
    bots: int | None = None
    level: Level | None = None
    hands: int | None = None


def play_solo(context: Context, wishes: SoloWishes, *, may_ask: bool = True) -> None:
    """Refuses wishes that this server cannot grant."""
    session = context.session
    assert session.welcome
    remembered = _remembered(context)
    full = SoloWishes(
        wishes.preset or remembered.preset,
        wishes.bots or remembered.bots,
        wishes.level or remembered.level,
        wishes.hands,
    )
    _form(context, full)  # to refuse now, and not after a question

    def start() -> None:
        if context.own_pads and wishes == SoloWishes():
            return  # its scorepad is open
        if may_ask and wishes == SoloWishes() and remembered.preset is None:
            context.open(SoloSetup(context, required=True).menu)
        else:
            sit_down(context, full)

    def saw_the_saved_table() -> None:
        if not (session.table and session.table.status == "playing"):
            start()
            return
        session.note(Entry(Phrase("news.resumed")))
        if wishes != SoloWishes():
            items = [
                Action("resume", lambda: None, Phrase("ask.resume")),
                Action("anew", start, Phrase("ask.start_anew")),
            ]
            title, about = Phrase("ask.title"), Phrase("ask.saved")
            context.open(Menu("saved", title, lambda: items, about, numbered=True, required=True))

    if session.welcome.table is None:
        start()
    else:
        session.outbox.send(Ping(), saw_the_saved_table)


class SoloSetup:
    """One menu: a line for each Loba, which starts it, and the bots."""

    def __init__(self, context: Context, *, required: bool = False) -> None:
        assert context.session.welcome
        self._context = context
        self._wishes = _remembered(context)
        usual = TableForm(context.session.welcome).preset
        offered = context.session.welcome.presets or GAMES
        proposed = self._wishes.preset or (own_game(context) if usual == "basic" else usual)
        self._presets = [p for p in dict.fromkeys((proposed, usual, *GAMES)) if p in offered]
        first = self._presets[0]
        start = Action("start", partial(self._start, first), Phrase("solo.start", preset=first))
        title, about = Phrase("solo.title"), Phrase("solo.about")
        self.menu = Menu(
            "solo",
            title,
            self._items,
            about,
            form=True,
            submit=start,
            required=required,
            draft=self,
        )

    def answers(self) -> dict[str, int | str]:
        return {"bots": self._wishes.bots or SOLO_BOTS, "level": self._wishes.level or "normal"}

    def set(self, field: str, value: Any) -> None:
        if value in {"bots": _BOT_COUNTS, "level": LEVELS}.get(field, ()):
            self._wishes = self._wishes._replace(**{field: value})

    def _items(self) -> list[Action]:
        bots, level = self._wishes.bots or SOLO_BOTS, self._wishes.level or "normal"
        games = [
            Action(f"preset:{preset}", partial(self._start, preset), _game_phrase(preset))
            for preset in self._presets
        ]
        count = self._setting("bots", _BOT_COUNTS, bots, str(bots))
        strength = self._setting("level", LEVELS, level, Phrase(f"level.{level}"))
        items = [*games, count, strength._replace(about=Phrase(f"bots.{level}"))]
        pad = Action("scorepad", self._keep_score, Phrase("pad.instead"))
        return [*items, pad] if self.menu.required else items

    def _keep_score(self) -> None:
        self._context.close(self.menu)
        self._context.open(NewPad(self._context).menu)

    def _setting(self, name: str, values: Sequence[Any], now: object, shown: Words) -> Action:
        def adjust(step: int) -> None:
            self.set(name, values[(values.index(now) + step) % len(values)])

        return Action(name, partial(adjust, 1), Phrase(f"solo.{name}"), value=shown, adjust=adjust)

    def _start(self, preset: str) -> None:
        wishes = self._wishes._replace(preset=preset)
        self._context.close(self.menu)
        self._context.settings.remember(
            solo_preset=preset, solo_bots=wishes.bots, solo_level=wishes.level
        )
        sit_down(self._context, wishes)


def _game_phrase(preset: str) -> Phrase:
    return Phrase(f"solo.{preset}" if preset in GAMES else "solo.house", preset=preset)


def _remembered(context: Context) -> SoloWishes:
    """Less whatever this server does not have."""
    now, welcome = context.settings.now, context.session.welcome
    return SoloWishes(
        now.solo_preset if welcome and now.solo_preset in welcome.presets else None,
        now.solo_bots if now.solo_bots in _BOT_COUNTS else None,
        next((level for level in LEVELS if level == now.solo_level), None),
    )


def _form(context: Context, wishes: SoloWishes) -> TableForm:
    assert context.session.welcome
    if wishes.bots not in (None, *_BOT_COUNTS):
        raise Refusal("option_range", option="bots", low=_BOT_COUNTS[0], high=_BOT_COUNTS[-1])
    form = TableForm(context.session.welcome)
    form.set("preset", wishes.preset or form.preset)
    form.set("seats", MAX_SEATS)
    if wishes.hands is not None:
        form.set("max_hands", wishes.hands)
    return form


def sit_down(context: Context, wishes: SoloWishes) -> None:
    outbox = context.session.outbox

    def fill_and_start() -> None:
        for _ in range(wishes.bots or SOLO_BOTS):
            outbox.send(AddBot(wishes.level))
        outbox.send(Start(), lambda: setattr(context, "sitting_down", False))

    if context.session.table:
        outbox.send(Leave())
    outbox.send(_form(context, wishes).request(), fill_and_start)
    context.sitting_down = True


def own_game(context: Context) -> str:
    """The Loba that this player last chose, or else the one that their language suggests."""
    chosen = context.settings.now.solo_preset
    return (
        chosen if chosen in GAMES else "argentina" if context.settings.language == "es" else "basic"
    )
