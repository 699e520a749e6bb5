"""Turn the templates into HTML. Everything is escaped, so players' text stays text."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup, escape

from loba_client import paper
from loba_client.model.session.narration import Entry, in_brief
from loba_client.model.table.company import emblem_of
from loba_client.qr import qr_svg
from loba_client.texts import JOKER_SYMBOL, SUIT_SYMBOLS, Phrase, Texts, Words
from loba_common.cards import JOKER, Card
from loba_protocol.reactions import FACES

REGIONS = {
    "player": (
        "top",
        "seats",
        "felt",
        "piles",
        "room",
        "hand",
        "foot",
        "log",
        "sheet",
        "dialog",
        "paper",
    ),
    "host": ("room", "dialog"),
    "tv": ("notice", "side", "stage"),
}
_CARD = re.compile(f"(?:10|[2-9AJQK])[{''.join(SUIT_SYMBOLS.values())}]|{JOKER_SYMBOL}")
_CARD_AND_STOP = re.compile(f"({_CARD.pattern})([.,:]?)")
_SUITS = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}


class _NoIndents(Extension):
    """Each would be a node for the page to patch."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n\s*", "", source)


_TEMPLATES = Environment(
    loader=PackageLoader("loba_client.web"),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[_NoIndents],
    auto_reload=False,
)


class Writer:
    """The templates' `t`: words in one language, with cards drawn and not typed."""

    def __init__(self, texts: Texts) -> None:
        self.language = texts.language
        self._texts = texts

    def __call__(self, key: str, /, **data: object) -> str:
        return self._texts(Phrase(key, **data))

    def plain(self, words: Words) -> str:
        return self._texts(words)

    def rich(self, words: Words) -> Markup:
        """A phone would draw a typed `♥` as an emoji."""
        text = escape(self._texts(words))

        def drawn(found: re.Match[str]) -> str:
            card = self.small(_card_of(found[1]))
            return f'<span class="nowrap">{card}{found[2]}</span>' if found[2] else card

        return Markup(_CARD_AND_STOP.sub(drawn, text))

    def once(self, macro: Callable[..., str], *values: Hashable) -> Markup:
        """A macro of these values alone, which is not drawn again while they stay the same."""
        return _remembered(self.language, macro, values)

    def paper(self, part: str, *about: object) -> Markup:
        """That module escapes what it writes."""
        return Markup(getattr(paper, part)(self._texts, *about))

    def small(self, card: Card) -> Markup:
        return _face(self.language, card, "small")

    def face(self, card: Card) -> Markup:
        return _face(self.language, card, "face")

    def card_name(self, card: Card) -> str:
        return _card_name(self._texts, card)


def spoken(texts: Texts, entry: Entry) -> str:
    if entry.kind == "chat":
        return f"{texts(entry.speaker)}: {texts(entry.words)}"
    return _CARD.sub(lambda found: _card_name(texts, _card_of(found[0])), texts(entry.words))


def regions(template: str, texts: Texts, data: object, names: Sequence[str]) -> dict[str, str]:
    """Each is the template's macro of that name."""
    macros, writer = _TEMPLATES.get_template(f"{template}.html").module, Writer(texts)
    return {name: str(getattr(macros, name)(writer, data)).strip() for name in names}


@cache
def shell(language: str, version: str, *, tv: bool) -> str:
    writer = Writer(Texts(language, "web"))
    template = _TEMPLATES.get_template("tv_shell.html" if tv else "shell.html")
    return template.render(t=writer, version=version)


@lru_cache(maxsize=1024)
def _remembered(language: str, macro: Callable[..., str], values: tuple[Hashable, ...]) -> Markup:
    return Markup(macro(Writer(Texts(language, "web")), *values))


def _card_of(symbol: str) -> Card:
    return JOKER if symbol == JOKER_SYMBOL else symbol[:-1] + _SUITS[symbol[-1]]


def _card_name(texts: Texts, card: Card) -> str:
    if card == JOKER:
        return texts(Phrase("card.joker"))
    rank, suit = card[:-1], Phrase(f"card.suit_{card[-1]}")
    named = rank if rank.isdecimal() else Phrase(f"card.rank_{rank.lower()}")
    return texts(Phrase("card.name", rank=named, suit=suit))


@cache
def _face(language: str, card: Card, macro: str) -> Markup:
    rank, suit = ("", JOKER) if card == JOKER else (card[:-1], card[-1])
    draw = getattr(_TEMPLATES.get_template("cards.html").module, macro)
    return Markup(draw(rank, suit, _card_name(Texts(language, "web"), card)).strip())


_TEMPLATES.globals |= {
    "qr_svg": qr_svg,
    "emblem_of": emblem_of,
    "faces": FACES,
    "in_brief": in_brief,
}
