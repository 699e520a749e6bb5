import re

import pytest

from loba_client.model.learn.courses import COURSES
from loba_client.model.play.selection import Selection
from loba_client.model.play.turn_status import turn_status
from loba_client.net import tutor
from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_common import Reenter, view_of
from tests.support.display import in_asyncio
from tests.support.stage import offline_client, position, table_for
from tests.support.window import Window


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(tutor, "PACE_SECONDS", 0)


async def do_as_told(window):
    """Presses the keys that the status line names, in whatever language."""
    while True:
        keys = re.findall(r"\b(?:[sdx]|Enter|\d)(?=[ ,])", window.status + " ")
        seq = window.session.view.seq
        await window.press(" ".join(keys).lower())
        await window.answered()
        if window.session.view.seq != seq:
            return


@pytest.mark.parametrize("preset", COURSES)
@pytest.mark.parametrize("language", LANGUAGES)
@in_asyncio
async def test_a_learner_who_does_as_told_gets_every_lesson_and_wins(language, preset):
    course = COURSES[preset]
    async with Window("--tutorial", "--lang", language, "--preset", preset, columns=79) as window:

        async def lesson(topic):
            await window.until(lambda: window.session.awaited or topic == course.done)
            await window.look_at_the_scores()
            words = Texts(language, "tui")(Phrase(f"lesson.{topic}")).split()
            assert all(word in window.text for word in words), window.text

        for topic, move in course.lessons:
            await window.until(lambda: window.client.lesson.topic == topic)  # noqa: B023
            await lesson(topic)
            if isinstance(move, Reenter):
                await window.press(window.key_bar.split()[0])
            elif move:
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
        await lesson(course.done)
        assert window.session.view.winner == tutor.LEARNER
        assert window.session.sheet.rows[-1].cells[0].points == -10 * (preset == "argentina")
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


@in_asyncio
async def test_spanish_starts_with_argentinas_loba_and_the_other_is_a_choice_away():
    async with Window("--tutorial", "--lang=es") as window:
        await window.until("Argentina")
        await window.press("+")
        await window.click("aprender la Loba básica")
        await window.until("Las cartas de abajo son tuyas")
        assert (window.session.table.preset, len(window.session.names)) == ("basic", 2)
        assert "revancha" not in window.text


def test_the_lesson_on_taking_asks_only_for_the_cards_that_are_not_chosen_yet():
    game = position("5c 6c 8c Ks", preset="argentina", up="7c")
    selection, client = Selection(game.rules, view_of(game, 0), "suit"), offline_client()
    client.lesson = next(each for each in COURSES["argentina"].lessons if each.topic == "ar_take")
    selection.toggle_taking()
    [words] = turn_status(client, table_for(game), selection)
    assert Texts("en", "web")(words) == "Tap 5♣ 6♣ 8♣."
