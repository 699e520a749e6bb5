import pytest
from msgspec.structs import replace

from loba_common import view_of
from loba_server.bots.search.card_bits import ANY_CARD, MASK
from loba_server.bots.search.outlook import prospects
from loba_server.bots.search.planner import plans
from tests.support.bot_positions import ARGENTINA, BASIC, moments


@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_the_outlook_foresees_what_the_planner_does_with_each_draw(rules):
    for game in moments("easy", rules, "outlook"):
        if game.phase != "draw":
            continue
        view = view_of(game, game.turn)
        foreseen = prospects(rules, view.hand, view.melds, view.has_melded)
        for card in MASK:
            drawn = replace(view, phase="play", hand=(*view.hand, card))
            shed = len(drawn.hand) - len(plans(rules, drawn)[0].hand)
            assert next(p.shed for p in foreseen if p.outs & MASK[card]) == shed
        assert foreseen[-1].outs == ANY_CARD
