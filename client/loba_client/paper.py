"""A result as a picture for a chat group, as a page that prints, and as a file that has both."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from loba_client.model.dialogs import Poster, Section
from loba_client.model.sheets import Cell, Sheet
from loba_client.texts import Phrase, Texts, Words

_ROWS_IN_A_PICTURE = 15
_FONTS = "-apple-system, 'Segoe UI', Roboto, sans-serif"
_STATIC = Path(__file__).parent / "web" / "static"


def shown_picture(say: Texts, poster: Poster) -> str:
    """saving.js makes a PNG of it, since chat programs do not show SVG."""
    name, words = escape(poster.file_name), escape(f"{say(poster.title)}. {say(poster.headline)}")
    source = f"data:image/svg+xml,{quote(''.join(_picture(say, poster)))}"
    image = f'<img src="{source}" data-name="loba-{name}.png" alt="{words}">'
    return f'<div class="poster" data-key="{name}" data-own>{image}</div>'


def buttons(say: Texts) -> str:
    def button(look: str, what: str, key: str) -> str:
        return (
            f'<button class="{look}" data-here="{what}">{_tag(say, "span", Phrase(key))}</button>'
        )

    both = button("button", "print", "club.print"), button("button main", "picture", "club.picture")
    return f'<div class="choices">{"".join(both)}</div>'


def printed(say: Texts, poster: Poster) -> str:
    heading = ("b", "LOBA"), ("h1", poster.title), ("p", poster.about), ("h2", poster.headline)
    sheet = _sheet(say, poster.sheet) if poster.sheet else ""
    return "".join(_tag(say, *each) for each in heading) + _table(say, poster.table) + sheet


def whole_page(say: Texts, poster: Poster) -> str:
    """It needs no server."""
    base, book, script = (
        (_STATIC / name).read_text(encoding="utf-8")
        for name in ("base.css", "book.css", "saving.js")
    )
    return f"""<!doctype html>
<html lang="{say.language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{_tag(say, "title", poster.title)}<style>{base}{book}</style>
<body class="alone"><main>{buttons(say)}{shown_picture(say, poster)}</main>
<article id="paper">{printed(say, poster)}</article>
<script type="module">{script}listenForSaving();</script>"""


def _tag(say: Texts, name: str, words: Words, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(say(words))}</{name}>"


def _rows(look: str, heads: str, rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="{look}"><thead><tr><td></td>{heads}</tr></thead>{body}</table>'


def _table(say: Texts, table: Section) -> str:
    rows = [
        _tag(say, "th", name, ' scope="row"') + "".join(_tag(say, "td", each) for each in figures)
        for name, *figures in table.rows
    ]
    return _rows("grid", "".join(_tag(say, "th", c, ' scope="col"') for c in table.columns), rows)


def _sheet(say: Texts, sheet: Sheet) -> str:
    def numbers(cell: Cell) -> str:
        if cell.total is None:
            return "" if cell.joined_on is None else f"<b>{cell.joined_on}</b>"
        total, back = cell.total, cell.reentered_on
        stands = f"<b>{total}</b>" if back is None else f"<s>{total}</s><b>{back}</b>"
        return f"<small>{'• ' * cell.went_out}{cell.points:+}</small>{stands}"

    rows = [
        f"<th>{row.hand_no}</th>" + "".join(f"<td>{numbers(cell)}</td>" for cell in row.cells)
        for row in sheet.rows
    ]
    return _rows("sheet", "".join(_tag(say, "th", name) for name in sheet.names), rows)


def _text(say: Texts, words: Words, at: tuple[int, int], size: int, room: int, look: str) -> str:
    """SVG does not wrap, so a long text is set smaller."""
    letters = sum(1 if c in "WMmwШЩЖЮМшщжю" or c > "\u2e7f" else 0.7 for c in say(words))
    place = f' x="{at[0]}" y="{at[1]}" font-size="{min(size, room / (letters or 1)):.1f}" {look}'
    return _tag(say, "text", words, place)


def _picture(say: Texts, poster: Poster) -> Iterator[str]:
    rows, columns = poster.table.rows[:_ROWS_IN_A_PICTURE], poster.table.columns
    rest, panel = len(poster.table.rows) - len(rows), 92 + 76 * len(rows)
    height, width = 620 + panel + 50 * bool(rest), min(170, 560 // len(columns))
    rights = range(930 - width * (len(columns) - 1), 931, width)
    yield f'''<svg xmlns="http://www.w3.org/2000/svg" width="1080" height="{height}"
font-family="{_FONTS}" text-anchor="middle"><radialGradient id="felt" cy=".2" r=".9">
<stop stop-color="#22805d"/><stop offset="1" stop-color="#0e3b2c"/></radialGradient>
<rect width="100%" height="100%" fill="url(#felt)"/>'''
    for at, letter in enumerate("LOBA"):
        yield f'''<g transform="translate(540 560) rotate({11 * at - 16.5}) translate(0 -510)">
<rect x="-46" width="92" height="128" rx="11" fill="#fffdf7"/><text y="86" font-size="62"
font-weight="700" fill="{"#c2182b" if at % 2 else "#1b1f24"}">{letter}</text></g>'''
    yield _text(say, poster.title, (540, 295), 68, 1000, 'fill="#fff" font-weight="700"')
    yield _text(say, poster.about, (540, 352), 32, 1150, 'fill="#d5ebe0"')
    yield """<rect x="60" y="400" width="960" height="116" rx="58" fill="#ffd05c"/>
<path fill="#2a1e00" transform="translate(100 424) scale(3.4)"
d="M3 17 1 5l5.5 4L10 2l3.5 7L19 5l-2 12z"/>"""
    yield _text(say, poster.headline, (580, 475), 52, 790, 'fill="#2a1e00" font-weight="700"')
    if rest:
        yield _text(
            say, Phrase("club.and_more", n=rest), (540, height - 44), 30, 960, 'fill="#fff"'
        )
    yield f'''<g transform="translate(60 560)" fill="#1d2420" text-anchor="end">
<rect width="960" height="{panel}" rx="28" fill="#fbf8f0"/>'''
    for right, column in zip(rights, columns, strict=True):
        yield _text(say, column, (right, 54), 26, width + 6, 'fill="#535d57"')
    for n, (name, *figures) in enumerate(rows, 1):
        y, look = 55 + 76 * n, f'font-weight="{700 if n == 1 else 400}"'
        yield f'<path d="M30 {y - 51}h900" stroke="#d4cebc" stroke-width="2"/>'
        yield _text(say, name, (30, y), 38, rights[0] - width - 10, f'{look} text-anchor="start"')
        for right, figure in zip(rights, figures, strict=True):
            yield _text(say, figure, (right, y), 36, width, look)
    yield "</g></svg>"
