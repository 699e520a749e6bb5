"""Make the README's pictures: `python3 run.py picture`.

It plays the real client against bots until the table is worth showing, and saves that screen.
The phone's picture needs Chromium.
"""

import asyncio
import re
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from tests.support.pty_client import PtyClient
from tests.tools.phone_picture import take_picture

PICTURE = Path(__file__).parents[2] / "docs" / "table.svg"
_CELL_WIDTH, _CELL_HEIGHT, _FONT_SIZE, _MARGIN = 9.633, 18.6, 16, 12
_DEALS_TO_TRY = 30
_COLUMNS, _ROWS = 100, 30
_PAPER, _INK = "16181d", "dcdfe4"


def as_svg(screen):
    width = round(screen.columns * _CELL_WIDTH + 2 * _MARGIN)
    height = round(screen.lines * _CELL_HEIGHT + 2 * _MARGIN)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{_FONT_SIZE}">',
        f'<rect width="{width}" height="{height}" rx="8" fill="#{_PAPER}"/>',
    ]
    for row in range(screen.lines):
        cells = [(x, screen.buffer[row][x]) for x in range(screen.columns)]
        for look, run in groupby(cells, lambda item: item[1]._replace(data=item[1].data == " ")):
            columns, chars = zip(*((x, cell.data) for x, cell in run), strict=True)
            parts += _run(look, columns, "".join(chars), _MARGIN + row * _CELL_HEIGHT)
    return "\n".join([*parts, "</svg>\n"])


def _run(look, columns, text, top):
    colour = _INK if look.fg == "default" else look.fg
    places = [f"{_MARGIN + x * _CELL_WIDTH:g}" for x in columns]
    if look.reverse:
        size = f'width="{len(columns) * _CELL_WIDTH:g}" height="{_CELL_HEIGHT}"'
        yield f'<rect x="{places[0]}" y="{top:g}" {size} fill="#{colour}"/>'
    if text.strip():
        style = f'fill="#{_PAPER if look.reverse else colour}"'
        style += (
            ' font-weight="bold"' * look.bold + ' text-decoration="underline"' * look.underscore
        )
        yield f'<text x="{" ".join(places)}" y="{top + 14:g}" {style}>{escape(text)}</text>'


async def _comes_to_a_good_moment(client):
    """Only draws and throws, so as to keep a full hand while the bots fill the table."""
    while (prompt := (await client.until(r"Your turn\. Draw|Enter go on|n stay|b lobby"))[0]) in (
        "Your turn. Draw",
        "Enter go on",
    ):
        if prompt == "Enter go on":
            await client.press("enter")
            await client.until(lambda: "Enter go on" not in client.text)
            continue
        melds = re.findall(r"[ •][a-o] │", client.text)
        await client.press("s")
        await client.until("╰new╯(?s:.*)(You have a play|discard it with x)")
        if len(melds) >= 3 and "hand 1 " not in client.text and "You have a play" in client.status:
            await client.press("tab")
            await client.until("(?s)Enter plays it.*Esc clear.*q leave")
            return True
        ranks = re.findall(r"│ ?(\w+|★) ?│", client.lines[-8])
        await client.press(f"{1 + next(n for n, rank in enumerate(ranks) if rank != '★')} x")
        await client.until(lambda: "╰new╯" not in client.text)
    return False


async def main():
    await take_picture(PICTURE.with_name("phone.png"))
    flags = "--solo", "--bots=2", "--level=easy", "--bot-delay=0", "--name=Ana", "--lang=en"
    for _ in range(_DEALS_TO_TRY):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            client = PtyClient(*flags, XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
            client.screen.resize(_ROWS, _COLUMNS)
            async with client:
                if await _comes_to_a_good_moment(client):
                    PICTURE.write_text(as_svg(client.screen), encoding="utf-8")
                    return
    raise SystemExit("No deal gave a table worth showing. Try again.")


if __name__ == "__main__":
    asyncio.run(main())
