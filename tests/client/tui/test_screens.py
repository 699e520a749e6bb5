"""Each screen at each size, in each language, with nothing cut off."""

import pytest

from loba_client.texts import LANGUAGES, Texts
from loba_client.tui.screens.canvas import wrap
from tests.support.display import in_asyncio
from tests.support.scenes import SCENES
from tests.support.stage import Stage
from tests.support.texts import catalogue

# The first is what prompt-toolkit reports of an 80x24 console on Windows.
SIZES = [(79, 24), (80, 24), (100, 30), (120, 30), (160, 45)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("scene", SCENES)
@in_asyncio
async def test_a_screen_shows_all_that_it_should(scene, language):
    async with Stage(None, "--lang", language, columns=79) as stage:
        expected = await SCENES[scene](stage)
        for size in SIZES:
            await stage.resize(*size)
            assert stage.cut_off == [], stage.text
            for wanted in expected:
                if callable(wanted):
                    wanted(stage)
                else:
                    text = Texts(language, "tui")(wanted)
                    assert text in stage.text or text in stage.status, stage.text


@pytest.mark.parametrize("scene", SCENES)
@in_asyncio
async def test_with_ascii_nothing_else_is_sent(scene):
    async with Stage(None, "--ascii", "--lang", "es") as stage:
        await SCENES[scene](stage)
        assert stage.raw.isascii()
        assert "Loba" in stage.lines[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_sentence_for_the_status_line_fits_its_two_rows(language):
    sections = ("refusal", "status", "link", "deals", "rule", "do", "score", "bots", "form")
    for key, text in catalogue(language, "tui").items():
        if key.startswith(sections):
            assert len(wrap(text.replace("{name}", "W" * 16), 78)) <= 2, key
