"""What a later server may send, and the first client choked on."""

import msgspec
from msgspec.structs import replace

from loba_client.model.audit import Audit
from loba_common import Discard, LayOff, PutDown, view_of
from loba_common.melds import Meld
from loba_protocol.messages import parse_message
from tests.support.display import in_asyncio
from tests.support.scenes import played_game
from tests.support.stage import Stage, cards, position, table_for


def with_rule(message, **rules):
    frame = msgspec.json.decode(msgspec.json.encode(message))
    return parse_message(frame | {"rules": frame["rules"] | rules})


@in_asyncio
async def test_an_eleventh_card_is_shown_and_can_be_thrown():
    async with Stage(position("2s 3s 5s 7s 9s Js 2h 4h 6h 8h Kd", phase="play")) as stage:
        await stage.click("K♦", slice(15, 19))
        await stage.press("x")
        assert (stage.moves, stage.cut_off) == ([Discard("Kd")], [])


@in_asyncio
async def test_under_an_unknown_rule_the_server_judges_the_plays():
    game = position("4s 4h joker 9d", phase="play")
    game = replace(game, melds=(Meld(0, "pierna", cards("joker 9s 9h")),))
    async with Stage(game, table=with_rule(table_for(game), wild_piernas="yes")) as stage:
        assert "│★ │9♠│9♥│" in stage.text
        stage.lagging = True
        await stage.press("1 2 4 enter")
        await stage.refuse_last("pierna_joker")
        await stage.press("esc 3")
        await stage.click("9♥")
        assert stage.moves == [PutDown(cards("4s 4h joker")), LayOff(0, "9d")]
        await stage.press("? pagedown")
        assert "newer than your Loba: wild_piernas" in stage.text


def test_an_unknown_way_of_scoring_is_no_cheating_if_it_was_announced():
    game, record = position("4s"), with_rule(played_game(), bonus="double")
    for table, verdict in (
        (with_rule(table_for(game), bonus="double"), "unknown_rules"),
        (table_for(game), "failed"),
    ):
        audit = Audit("ab")
        audit.saw(table, view_of(game, 0))
        assert audit.judge(record) == verdict
