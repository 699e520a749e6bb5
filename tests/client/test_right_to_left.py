"""A name that is written from right to left swaps places with nothing around it."""

import pytest

from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_client.texts.charset import in_ascii
from loba_client.tui.screens.canvas import Canvas
from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio

DANA, SAMI = "דנה", "سامي"
LEFT_EDGES = """([text, parts]) => {
    const node = document.body.appendChild(document.createElement("pre"));
    node.textContent = text;
    return parts.map((part) => {
        const range = new Range();
        range.setStart(node.firstChild, text.indexOf(part));
        range.setEnd(node.firstChild, text.indexOf(part) + part.length);
        return range.getBoundingClientRect().left;
    });
}"""


def terminal_row(width):
    canvas = Canvas(60, 1, Texts("en"), ascii_only=False)
    canvas.put(0, 0, canvas.say(DANA * 3), stop=width)
    canvas.put(20, 0, "7")
    canvas.put(30, 0, canvas.say(SAMI))
    return "".join(canvas.row(0)[0])


@needs_browser
@in_asyncio
async def test_names_and_numbers_are_laid_out_in_the_order_of_the_sentence():
    """Chromium's bidirectional algorithm is the judge, of a terminal's row too."""
    phrases = [
        Phrase("notice.paid", payer=SAMI, payee=DANA, n=7),
        Phrase("web.list", names=(DANA, "7", SAMI)),
        Phrase("web.list", names=f"{DANA}, {SAMI}, 7"),
        Phrase("web.list", names=[Phrase("overview.total", name=DANA, n=7), SAMI]),
    ]
    lines = [Texts(language, "web")(each) for language in LANGUAGES for each in phrases]
    async with open_browser() as browser:
        page = await browser.chromium.new_page()

        async def in_order(line):
            edges = await page.evaluate(
                LEFT_EDGES, [line, sorted((DANA, SAMI, "7"), key=line.index)]
            )
            return edges == sorted(edges)

        assert not await in_order(f"{SAMI} owes {DANA} 7 chips")
        assert [x for x in (*lines, *map(terminal_row, (6, 19))) if not await in_order(x)] == []


@pytest.mark.parametrize("name", ["Ana", "Вера", "李"])
def test_other_names_get_no_marks(name):
    assert Texts("en")(Phrase("news.left", name=name)) == f"{name} left"


def test_a_terminal_without_utf8_gets_none_either():
    assert in_ascii(Texts("en")(Phrase("news.left", name=DANA))) == "dnh left"
