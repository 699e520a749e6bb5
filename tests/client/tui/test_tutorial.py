import re

import pytest

from loba_client.net import tutor
from loba_client.texts import LANGUAGES, Phrase, Texts
from tests.support.display import in_asyncio
from tests.support.window import Window


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(tutor, "PACE_SECONDS", 0)


async def do_as_told(window):
    """Presses the keys that the status line names, in whatever language."""
    while True:
        keys = re.findall(r"\b(?:[sdx]|Enter|\d)(?=[ ,])", window.status + " ")
        await window.press(" ".join(keys).lower())
        await window.answered()
        if not keys[0].isdigit():
            return


@pytest.mark.parametrize("language", LANGUAGES)
@in_asyncio
async def test_a_learner_who_does_as_told_gets_every_lesson_and_wins(language):
    async with Window("--tutorial", "--lang", language) as window:

        async def lesson(topic):
            await window.until(lambda: window.session.awaited or topic == "done")
            await window.look_at_the_scores()
            words = Texts(language, "tui")(Phrase(f"lesson.{topic}")).split()
            assert all(word in window.text for word in words), window.text

        for topic, move in tutor.LESSONS:
            await lesson(topic)
            if move:
                await do_as_told(window)
        while window.session.view.winner is None:
            await window.press("s")
            await window.answered()
            while "Tab " in window.key_bar:
                await window.press("tab enter")
                await window.answered()
            if window.session.view.hand:
                await window.press("1 x")
                await window.answered()
            await window.until(lambda: window.session.awaited or window.session.view.result)
        await lesson("done")
        assert window.session.view.winner == tutor.LEARNER
        assert window.cut_off == []


@in_asyncio
async def test_another_move_is_turned_down_and_the_lesson_stays():
    async with Window("--tutorial") as window:
        await window.until("Press s")
        assert "take" not in window.key_bar
        await window.press("d")
        await window.until("do as the lesson says")
        await window.press("s")
        await window.until("PIERNA")
