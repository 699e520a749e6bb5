"""After a power cut, a game may go on from an earlier move."""

import time

import pytest
from msgspec.structs import replace

from loba_client.model.audit import LOSABLE_SECONDS, Audit
from loba_client.texts import Phrase
from loba_common import Discard, Draw, Rules, apply, new_game, view_of
from loba_common.shuffle import commitment_to, seed_from
from loba_protocol.club import PastGame
from loba_protocol.tables import Recap
from tests.support.display import in_asyncio
from tests.support.stage import WELCOME, Stage, played_out, table_for

SECRET, ENTROPY = "ab" * 32, ("", "")
NOTICE = "link.went_back"


def dealt(**rules):
    return replace(new_game(Rules(**rules), 2, seed_from(SECRET, ENTROPY)), turn=0)


async def reconnect(stage, game):
    stage.session.disconnected(Phrase("link.lost"))
    stage.game, stage.requests, stage._unanswered = game, [], []
    stage.session.connected(stage)
    recap = Recap(game.hand_no, game.log, game.sheet, game.went_out)
    await stage.hear(replace(WELCOME, table=1), stage.table, recap, view_of(game, 0))


def log(stage):
    return [entry.words.key for entry in stage.session.log]


@in_asyncio
async def test_a_lost_draw_leaves_the_hand_and_can_be_made_again():
    async with Stage(game := dealt()) as stage:
        await stage.other_plays(0, Draw("stock"))
        stage.client.place.selection.choose((stage.game.drawn,))
        await reconnect(stage, game)
        hand = stage.client.place.selection.hand
        assert (sorted(hand.cards), hand.chosen) == (sorted(game.hands[0]), ())
        assert (log(stage)[-1], stage.session.events) == (NOTICE, list(game.log))
        await stage.type("d")
        assert stage.session.view.seq == 2


@pytest.mark.parametrize("lost", [False, True])
@in_asyncio
async def test_a_move_is_sent_again_only_if_the_game_is_the_one_it_was_decided_on(lost):
    async with Stage(game := dealt()) as stage:
        await stage.other_plays(0, Draw("stock"))
        stage.lagging = True
        stage.session.move([move := Discard(min(game.hands[0]))])
        # A stand-in has brought the game to the same seq by another way.
        await reconnect(stage, apply(game, 0, Draw("discard" if lost else "stock")))
        assert stage.moves == ([] if lost else [move])
        assert log(stage)[-2:] == ([NOTICE, "you.took"] if lost else ["link.lost", "link.back"])
        assert stage.session.events == list(stage.game.log)


@in_asyncio
async def test_a_lost_end_of_a_hand_leaves_the_score_sheet():
    games, _ = played_out(dealt(max_hands=2))
    end = next(at for at, game in enumerate(games) if game.hand_no == 2)
    async with Stage(games[0]) as stage:
        await stage.hear(*(view_of(game, 0) for game in games[1 : end + 1]))
        assert len(stage.session.sheet.rows) == 1
        await reconnect(stage, games[end - 4])
        assert (stage.session.sheet.rows, stage.session.events) == ([], list(games[end - 4].log))
        assert stage.client.place.view.hand_no == 1


@pytest.mark.parametrize(
    ("breaks", "seconds", "verdict"),
    [(True, 1, "consistent"), (False, 1, "failed"), (True, LOSABLE_SECONDS + 1, "failed")],
)
def test_only_what_came_just_before_a_break_may_differ(monkeypatch, breaks, seconds, verdict):
    first = new_game(rules := Rules(max_hands=1), 2, seed_from(SECRET, ENTROPY))
    games, moves = played_out(first)
    audit, table = Audit(commitment_to(SECRET)), table_for(first)
    taken = apply(first, first.turn, Draw("discard"))
    thrown = apply(taken, first.turn, Discard(min(first.hands[first.turn])))
    for at, game in ((0, first), (0, taken), (seconds, thrown)):
        monkeypatch.setattr(time, "monotonic", lambda at=at: at)
        audit.saw(table, view_of(game, 0))
    if breaks:
        audit.link_broke()
    for game in games:
        audit.saw(table, view_of(game, 0))
    record = PastGame(1, rules, ("Ana", "Beto"), SECRET, ENTROPY, 0, moves, False)
    assert audit.judge(record) == verdict
