"""A meld in the room that it has: as cards, as text, or as shorthand that loses nothing."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from loba_client.model.narration import meld_letter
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
    canvas: Canvas, area: Area, index: int, meld: Meld, fresh: Collection[Card], *, lit: bool
) -> None:
    click, look = f"meld:{index}", "class:lit" if lit else ""
    y, room = area.y + (area.height >= SHORT_CARDS), area.width - _LABEL_WIDTH
    canvas.put(area.x, y, "▶" if lit else "•" if fresh else " ", "class:key", click)
    x = canvas.put(area.x + 1, y, f"{meld_letter(index)} ", look or "class:dim", click)

    def style(cards: Cards) -> str:
        if not cards:
            return look
        new = " class:fresh" if fresh and any(card in fresh for card in cards) else ""
        return f"{card_style(card_symbol(cards[0]))} {look}{new}"

    faces = [_face(card, tall=area.height >= TALL_CARDS) for card in meld.cards]
    if area.height >= SHORT_CARDS and sum(len(face[0]) + 1 for face in faces) < room:
        _draw_fan(canvas, x, area.y, faces, [style((card,)) for card in meld.cards], click)
        return
    for pieces in spellings(meld):
        if sum(len(piece.text) for piece in pieces) < room:
            break
    for text, cards in pieces:
        x = canvas.put(x, y, text, style(cards), click, area.right)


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


def _draw_fan(
    canvas: Canvas, x: int, y: int, faces: list[tuple[str, ...]], styles: list[str], click: str
) -> None:
    """Each card overlaps the one before it."""
    edges = ["─" * len(face[0]) for face in faces]
    canvas.put(x, y, f"╭{'╭'.join(edges)}╮", "class:frame", click)
    for row, parts in enumerate(zip(*faces, strict=True), y + 1):
        canvas.put(x, row, f"│{'│'.join(parts)}│", "class:frame", click)
        at = x + 1
        for part, style in zip(parts, styles, strict=True):
            at = canvas.put(at, row, part, style, click) + 1
    canvas.put(x, y + len(faces[0]) + 1, f"╰{'╰'.join(edges)}╯", "class:frame", click)
