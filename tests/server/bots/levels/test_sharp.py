from loba_common import Discard
from loba_server.bots import choose
from tests.support.bot_positions import ARGENTINA, after_turn, asked, position


def test_it_forgets_what_was_thrown_long_ago():
    def thrown(level, dead):
        pile = f"{dead}d {dead}d {dead}c {dead}c 2c Kd 2d Ac Ad Qc"
        return choose(level, *asked(position("5s 5h 8s 8h", mine=["Ks Kh Kc"], pile=pile)))

    assert thrown("hard", 5) != thrown("hard", 8)
    assert thrown("sharp", 5) == thrown("sharp", 8)
    assert isinstance(thrown("sharp", 5), Discard)


def test_it_cannot_hold_a_meld_back():
    game = position("2h 3h 4h 5s 5d 5c 3c 4c 2d Kd", rules=ARGENTINA)
    assert after_turn("sharp", game).melds != after_turn("hard", game).melds == ()


def test_it_goes_out_without_the_bonus_once_a_rival_is_close():
    assert after_turn("sharp", position("4d 9c", mine=["4s 4h 4c"], rival=1)).result.went_out == 0
