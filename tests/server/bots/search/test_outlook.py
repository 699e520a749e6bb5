import pytest
from msgspec.structs import replace

from loba_common import view_of, with_options
from loba_server.bots.search.card_bits import ANY_CARD, MASK
from loba_server.bots.search.outlook import prospects
from loba_server.bots.search.planner import plans
from tests.support.bot_positions import ARGENTINA, BASIC, moments

SWAP, WILD, DISCARD = {"joker_swap": "yes"}, {"pierna_jokers": 1}, {"last_discard": "required"}


@pytest.mark.parametrize(
    "rules",
    [BASIC, with_options(BASIC, SWAP)]
    + [with_options(ARGENTINA, each) for each in ({}, SWAP, WILD, DISCARD, SWAP | WILD | DISCARD)],
)
def test_the_outlook_foresees_what_the_planner_does_with_each_draw(rules):
    for game in (game for seed in range(8) for game in moments("easy", rules, seed, 3)):
        if game.phase != "draw":
            continue
        view = view_of(game, game.turn)
        foreseen = prospects(rules, view.hand, view.melds, game.turn)
        for card in MASK:
            drawn = replace(view, phase="play", hand=(*view.hand, card))
            shed = len(drawn.hand) - len(plans(rules, drawn)[0].hand)
            assert next(p.shed for p in foreseen if p.outs & MASK[card]) == shed
        assert foreseen[-1].outs == ANY_CARD
