from hypothesis import given

from loba_client.model.memory_aids import memory_aids
from loba_common import events as ev
from tests.support.random_games import any_game, play, some_games


@some_games
@given(any_game)
def test_the_recent_discards_are_the_pile_under_its_top(setup):
    for *_, game in play(*setup):
        assert memory_aids(game.log).under_the_top == game.discards[-2::-1]


def test_a_take_that_is_undone_is_forgotten():
    first = [ev.Dealt(0, 1, "4c"), ev.Took(1, "4c"), ev.Discarded(1, "9d")]
    aids = memory_aids([*first, ev.Took(0, "9d"), ev.Undid(0, (), "9d")])
    assert aids.taken == {1: ("4c",), 0: ()}
