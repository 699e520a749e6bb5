"""The bots, each with a name and a level of its own, and so a record of its own."""

from loba_common.advice import Level
from loba_protocol.text import BOT_NAMES

# No person's name may hold this dot. So nobody passes for a bot, and no bot takes a name away.
_MARK = "·bot"
_ANIMALS: dict[Level, tuple[str, ...]] = {
    "easy": ("Cuis", "Pichi", "Coipo", "Sapo", "Mulita"),
    "normal": ("Tero", "Mara", "Llama", "Hornero", "Guanaco"),
    "sharp": ("Zorro", "Lechuza", "Chimango", "Garza", "Nutria"),
    "hard": ("Puma", "Yaguar", "Orca", "Carancho", "Ocelote"),
}

CAST: dict[str, Level] = {
    animal + _MARK: level for level, animals in _ANIMALS.items() for animal in animals
}


def next_bot(level: Level, seated: tuple[str, ...]) -> str:
    """A level has a bot for every seat of a table."""
    return next(name for name, own in CAST.items() if own == level and name not in seated)


def names_a_bot(name: str) -> bool:
    return name in CAST or name in BOT_NAMES
