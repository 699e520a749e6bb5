"""The review and the hints as a player meets them, on a game that was lost on purpose."""

from functools import cache

import pytest
from msgspec.structs import replace

from loba_client.model.learn.retry import Retry
from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_common import Discard, Draw, PutDown
from loba_common.advice import Advice, Fact
from loba_common.review import outcome
from loba_protocol.club import GameReview, GetReview, Reviewing
from loba_protocol.tables import Hint
from loba_server.bots.coach.review import review
from tests.support import blunders
from tests.support.display import in_asyncio
from tests.support.scenes import LONG_NAMES
from tests.support.stage import WELCOME, Stage, cards, position, table_for
from tests.support.texts import catalogue


@cache
def lost():
    games, record, _ = blunders.lost_on_purpose()
    found = review(games, (move for _, move in record.moves))
    return games, record, GameReview(1, record.players, found)


async def ask_for_review(stage):
    await stage.hear(replace(WELCOME, table=1))
    stage.client.run(stage.client.actions()["review"].run)
    await stage.answered()


async def retry(stage, n):
    stage.lagging = True
    await stage.press(str(n))
    await stage.hear(lost()[1])
    await stage.catch_up()
    return stage.client.place


def at_the_end(*flags):
    game = lost()[0][-1]
    return Stage(game, *flags, table=table_for(game, status="finished"))


def numbered(kind):
    """The number and the mistake that a kind of fact explains."""
    mistakes = enumerate(lost()[2].review.mistakes, 1)
    return next((n, m) for n, m in mistakes if kind in [fact.kind for fact in m.facts])


@in_asyncio
async def test_the_review_shows_its_progress_and_then_keeps_the_answers_back():
    async with at_the_end() as stage:
        await ask_for_review(stage)
        assert GetReview(1) in stage.requests
        await stage.hear(Reviewing(1, 2, 3))
        assert "hand 2 of 3" in stage.status
        await stage.hear(lost()[2])
        for shown in ("Chance to win", "█", "Accuracy", "% luck", "1. Hand"):
            assert shown in stage.text
        assert "Best:" not in stage.text
        await stage.press("tab")
        assert "No mistakes" in stage.text


@in_asyncio
async def test_a_mistake_is_played_again_until_it_is_right_and_the_server_hears_no_move():
    n, mistake = numbered("breaks")
    async with at_the_end() as stage:
        await ask_for_review(stage)
        await stage.hear(lost()[2])
        place = await retry(stage, n)
        assert place.view.hand == lost()[0][mistake.seq - 1].hands[0]
        stage.client.run(lambda: place._move(*mistake.played))
        await stage.redrawn()
        assert "There is something better" in stage.status
        for move in mistake.better:
            place.selection.prepare(move)
            await stage.press("x" if isinstance(move, Discard) else "enter")
        assert "Right!" in stage.text and "breaks up" in " ".join(stage.text.split())
        await stage.press("a")
        assert "Review of game 1" in stage.text
        assert not isinstance(stage.client.place, Retry)
        assert stage.moves == []


@in_asyncio
async def test_the_mistake_itself_is_wrong_though_a_good_turn_keeps_the_same_cards():
    game = position("4d 5d joker 9s Kc 2h", phase="play")
    played, better = (
        (PutDown(cards(meld)), Discard("Kc")) for meld in ("joker 4d 5d", "4d 5d joker")
    )
    as_good = (outcome(cards("9s 2h"), "Kc"),)
    mistake = replace(lost()[2].review.mistakes[0], played=played, better=better, as_good=as_good)
    async with at_the_end() as stage:
        place = Retry(stage.client, ("Ana", "Beto"), game, mistake, lambda: None)
        for moves, verdict in ((played, "There is something better"), (better, "Right!")):
            place._move(*moves)
            assert Texts("en")(stage.client.advice).startswith(verdict)


@in_asyncio
async def test_a_new_game_ends_the_retry_and_a_late_review_does_not_cover_it():
    async with at_the_end() as stage:
        await ask_for_review(stage)
        await stage.hear(lost()[2])
        await retry(stage, 1)
        stage.client.reviewing = True
        await stage.hear(table_for(lost()[0][0], game=2), lost()[2])
        assert not isinstance(stage.client.place, Retry) and stage.client.dialog is None


@pytest.mark.parametrize("language", LANGUAGES)
@in_asyncio
async def test_nothing_of_a_review_is_cut_off(language):
    *_, message = lost()
    wary = replace(message.review, unfamiliar=("take", "an_option_of_a_later_release"))
    async with at_the_end("--lang", language) as stage:
        await ask_for_review(stage)
        await stage.hear(replace(message, players=("Ana", LONG_NAMES[1]), review=wary))
        assert Texts(language)(Phrase("review.caution")) in stage.text
        for n in (1, 2, 3):
            assert stage.cut_off == [], stage.text
            await retry(stage, n)
            assert stage.cut_off == [], stage.text
            await stage.press("h")
            assert stage.cut_off == [], stage.text
            await stage.press("a")


@pytest.mark.parametrize("language", LANGUAGES)
@in_asyncio
async def test_the_longest_hint_fits(language):
    texts = catalogue(language)
    longest = sorted(
        (key for key in texts if key.startswith("coach.")), key=lambda k: len(texts[k])
    )
    run = ("10h", "Jh", "Qh", "Kh")
    facts = tuple(Fact(key[6:], "10d", run, 25, 25, 1) for key in longest[-3:])
    game = position("10d 10h Jh Qh Kh", phase="play")
    async with Stage(game, "--lang", language, table=table_for(game, LONG_NAMES)) as stage:
        advice = Advice(Discard("10d"), facts=facts, runner_up=PutDown(run))
        await stage.hear(Hint(game.seq, advice))
        assert stage.cut_off == [], stage.text


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("only_to_meld", "only for a new meld, and you have none for it. About as good: take the"),
        ("of_a_later_release", "Hint: draw from the stock. About as good"),
    ],
)
@in_asyncio
async def test_a_hint_gives_the_facts_that_it_knows(kind, said):
    game = position("2s 9h")
    advice = Advice(Draw("stock"), (Fact(kind, "Kd"),), Draw("discard"), True)
    async with Stage(game) as stage:
        await stage.hear(Hint(game.seq, advice))
        assert said in " ".join(stage.text.split())
