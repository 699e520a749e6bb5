"""The menu of a player's own settings."""

from collections.abc import Sequence
from functools import partial

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.texts import LANGUAGES, Phrase, Words


def settings_menu(context: Context) -> Menu:
    def item(name: str, values: Sequence[object]) -> Action:
        held = context.settings
        now = held.language if name == "language" else getattr(held.now, name)

        def adjust(step: int) -> None:
            held.remember(**{name: values[(values.index(now) + step) % len(values)]})

        label, value = Phrase(f"prefs.{name}"), _setting_words(name, now)
        return Action(name, partial(adjust, 1), label, value=value, adjust=adjust)

    def items() -> list[Action]:
        return [item(*choice) for choice in context.settings.choices.items()]

    title, about = Phrase("prefs.title"), Phrase("prefs.about")
    return Menu("settings", title, items, about, form=True, basis=lambda: None)


def _setting_words(name: str, value: object) -> Words:
    if isinstance(value, bool):
        return Phrase("value.on" if value else "value.off")
    return LANGUAGES[str(value)] if name == "language" else Phrase(f"{name}.{value}")
