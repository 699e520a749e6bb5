"""A meld in the room that it has: as cards, as text, or as shorthand that loses nothing."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from loba_client.model.session.narration import meld_letter
from loba_client.texts import JOKER_SYMBOL, card_symbol
from loba_client.tui.screens.canvas import Area, Canvas, card_style
from loba_common.cards import JOKER, Card, Cards
from loba_common.melds import Meld

SHORT_CARDS, TALL_CARDS = 3, 4  # rows
_LABEL_WIDTH = 3  # a mark, the letter and a space


class Piece(NamedTuple):
    text: str
    cards: Cards = ()  # that it stands for


def draw_meld(
    canvas: Canvas, area: Area, index: int, meld: Meld, fresh: Cards, *, lit: bool
) -> None:
    rows = _rows(index, meld, area.width, area.height, fresh, lit)
    for y, (text, styles) in enumerate(rows, area.y):
        canvas.put(area.x, y, text, "", f"meld:{index}", area.right)
        canvas.restyle(area.x, y, styles[: area.width])


@lru_cache(maxsize=256)
def _rows(
    index: int, meld: Meld, width: int, height: int, fresh: Cards, lit: bool
) -> list[tuple[str, list[str]]]:
    """Each row's text, and its cells' styles."""
    look, room = "class:lit" if lit else "", width - _LABEL_WIDTH

    def style(cards: Cards) -> str:
        new = " class:fresh" if any(card in fresh for card in cards) else ""
        return f"{card_style(card_symbol(cards[0]))} {look}{new}" if cards else look

    faces = [_face(card, tall=height >= TALL_CARDS) for card in meld.cards]
    if height >= SHORT_CARDS and sum(len(face[0]) + 1 for face in faces) < room:
        rows = _fan(faces, [style((card,)) for card in meld.cards])
    else:
        spelt = list(spellings(meld))
        fitting = (each for each in spelt if sum(len(piece.text) for piece in each) < room)
        rows = [[(text, style(cards)) for text, cards in next(fitting, spelt[-1])]]
        rows[:0] = [[]] if height >= SHORT_CARDS else []
    mark = "▶" if lit else "•" if fresh else " "
    label = [(mark, "class:key"), (f"{meld_letter(index)} ", look or "class:dim")]
    for y, row in enumerate(rows):
        row[:0] = label if y == (height >= SHORT_CARDS) else [(" " * _LABEL_WIDTH, "")]
    return [
        ("".join(text for text, _ in row), [style for text, style in row for _ in text])
        for row in rows
    ]


def spellings(meld: Meld) -> Iterator[list[Piece]]:
    """Ever shorter: `5♦ 6♦ ★ 8♦`, then `5 6 ★ 8♦` or `4 ♠♥♣♣`, then `2…6 ★ 8…K♦`."""
    yield _spaced([Piece(card_symbol(card), (card,)) for card in meld.cards])
    plain = [card for card in meld.cards if card != JOKER]
    if len({card[:-1] for card in plain}) == 1:
        suits = [Piece(card_symbol(card)[-1], (card,)) for card in meld.cards]
        yield [Piece(f"{plain[0][:-1]} "), *suits]
    elif len({card[-1] for card in plain}) == 1:
        suit = Piece(card_symbol(plain[0])[-1], (plain[0],))
        yield [*_spaced([Piece(_rank(card), (card,)) for card in meld.cards]), suit]
        runs = [Piece(_span(run), run) for run in _runs(meld.cards)]
        yield [*_spaced(runs), suit]
        yield [*runs, suit]


def _spaced(pieces: list[Piece]) -> list[Piece]:
    return [each for piece in pieces for each in (Piece(" "), piece)][1:]


def _rank(card: Card) -> str:
    return JOKER_SYMBOL if card == JOKER else card[:-1]


def _runs(cards: Cards) -> list[Cards]:
    return [tuple(run) for _, run in groupby(cards, JOKER.__eq__)]


def _span(run: Cards) -> str:
    if len(run) > 2:
        return f"{_rank(run[0])}…{_rank(run[-1])}"
    return " ".join(map(_rank, run))


def _face(card: Card, *, tall: bool) -> tuple[str, ...]:
    symbol = card_symbol(card)
    if not tall:
        return (symbol.ljust(2),)
    return _rank(card).ljust(2), "  " if card == JOKER else f"{symbol[-1]} "


def _fan(faces: list[tuple[str, ...]], styles: list[str]) -> list[list[tuple[str, str]]]:
    """Each card overlaps the one before it."""
    edges, bar = ["─" * len(face[0]) for face in faces], ("│", "class:frame")
    inside = [
        [*(each for part in zip(parts, styles, strict=True) for each in (bar, part)), bar]
        for parts in zip(*faces, strict=True)
    ]
    top, bottom = f"╭{'╭'.join(edges)}╮", f"╰{'╰'.join(edges)}╯"
    return [[(top, "class:frame")], *inside, [(bottom, "class:frame")]]
