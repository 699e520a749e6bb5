"""The review and the hints as a player meets them, on a game that was lost on purpose."""

from functools import cache

import pytest
from msgspec.structs import replace

from loba_client.model.learn.retry import Retry
from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_common import Discard, Draw, PutDown, view_of
from loba_common.advice import Advice, Fact
from loba_common.review import Performance, outcome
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
        for shown in ("Chance to win", "█", "Accuracy", "With even luck", "1. Hand"):
            assert shown in stage.text
        await stage.press("down down down down")
        assert "Best:" not in stage.text and "breaks up" in " ".join(stage.text.split())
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
async def test_a_rematch_leaves_a_reader_be_and_a_late_review_does_not_cover_it():
    async with at_the_end() as stage:
        await ask_for_review(stage)
        await stage.hear(lost()[2])
        place, deal = await retry(stage, 1), replace(lost()[0][0], turn=0)
        stage.client.reviewing = True
        await stage.hear(table_for(deal, game=2), view_of(deal, 0), lost()[2])
        assert stage.client.place is place and stage.client.dialog is None
        assert "Your own table is waiting" in stage.status
        await stage.press("a")
        assert "Review of game 1" in stage.text
        await stage.press("escape")
        assert stage.client.place.view.hand == deal.hands[0]


@pytest.mark.parametrize(
    ("start", "play", "luck", "said"),
    [
        (50, -49.9, -0.1, "Ana lost by mistakes, more than by luck. With even luck, the chance to"),
        (50, -30, 80, "won in spite of the mistakes: luck was on their side"),
        (50, 30, -80, "played better and lost: luck was against them"),
        (50, 30, 20, "won by playing better. With even luck, the chance to win was 80%"),
        (50, -22, -28, "lost by mistakes and bad luck"),
        (50, 15, 35, "won by good play and good luck"),
        (25, 2, 73, "won a level game: luck was on their side"),
        (25, -2, -23, "lost a level game: luck was against them"),
    ],
)
@in_asyncio
async def test_the_verdict_knows_whose_side_luck_was_on(start, play, luck, said):
    *_, message = lost()
    seats = (Performance(80, 9, 1, start, play, luck), message.review.seats[1])
    async with at_the_end() as stage:
        await ask_for_review(stage)
        await stage.hear(replace(message, review=replace(message.review, seats=seats)))
        assert said in " ".join(stage.text.replace("│", "").split())


@pytest.mark.parametrize("moment", [0, 7, -1])
@in_asyncio
async def test_flags_of_one_moment_all_show_and_a_stand_in_is_named(moment):
    *_, message = lost()
    moment %= len(message.review.chart)
    mistakes = tuple(replace(m, moment=moment, stand_in=True) for m in message.review.mistakes)
    async with at_the_end() as stage:
        await ask_for_review(stage)
        await stage.hear(replace(message, review=replace(message.review, mistakes=mistakes)))
        assert "1 2 3" in stage.text and "istake by a stand-in" in stage.text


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
    facts = tuple(Fact(key[6:], "10d", run, 25, 25, 1, run) for key in longest[-2:])
    game = position("10d 10h Jh Qh Kh", phase="play")
    async with Stage(game, "--lang", language, table=table_for(game, LONG_NAMES)) as stage:
        turn, other = (PutDown(run), Discard("10d")), (PutDown(run[1:]), Discard("10h"))
        advice = Advice(turn[0], facts, turn=turn, next_best=other)
        await stage.hear(Hint(game.seq, advice))
        assert stage.client.advice and stage.cut_off == [], stage.text


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("only_to_meld", "only for a new meld, and you have none for it. About as good: take"),
        ("of_a_later_release", "Hint: draw from the stock (press s). About as good"),
    ],
)
@in_asyncio
async def test_a_hint_gives_the_facts_that_it_knows(kind, said):
    game = position("2s 9h")
    stock, take = Draw("stock"), Draw("discard")
    advice = Advice(stock, (Fact(kind, "Kd"),), take, True, (stock,), (take,))
    async with Stage(game) as stage:
        await stage.hear(Hint(game.seq, advice))
        assert said in " ".join(stage.text.split())
