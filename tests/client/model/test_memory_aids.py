import pytest
from hypothesis import given
from msgspec.structs import replace

from loba_client.model.lobby.table_form import TableForm
from loba_client.model.session.memory_aids import memory_aids
from loba_common import Discard, Draw, apply, view_of
from loba_common import events as ev
from loba_protocol.lobby import Chat
from tests.support.random_games import any_game, play, some_games
from tests.support.stage import WELCOME, Deaf, offline_client, position, table_for


@some_games
@given(any_game)
def test_the_recent_discards_are_the_pile_under_its_top(setup):
    for *_, game in play(*setup):
        assert memory_aids(game.log).under_the_top == game.discards[-2::-1]


def test_a_take_that_is_undone_is_forgotten():
    first = [ev.Dealt(0, 1, "4c"), ev.Took(1, "4c"), ev.Discarded(1, "9d")]
    aids = memory_aids([*first, ev.Took(0, "9d"), ev.Undid(0, (), "9d")])
    assert aids.taken == {1: ("4c",), 0: ()}


@pytest.mark.parametrize(("shown", "moves"), [(True, 9), (False, 3)])
def test_a_table_can_hide_them_and_all_but_the_last_round_of_the_log(shown, moves):
    game, session = position("6s 7s 8s"), offline_client().session
    session.connected(Deaf())
    table = table_for(game, memory_aids=shown)
    for message in (replace(WELCOME, table=1), table, view_of(game, 0), Chat("Beto", "hola")):
        session.receive(message)
    for seat in (0, 1, 0, 1):
        session.receive(view_of(game := apply(game, seat, Draw("discard")), 0))
        session.receive(view_of(game := apply(game, seat, Discard("Kd")), 0))
    session.receive(view_of(apply(game, 0, Draw("stock")), 0))
    assert bool(session.aids.taken) == shown
    assert [entry.kind for entry in session.log] == ["chat", *["move"] * moves]


def test_the_form_turns_them_off():
    form = TableForm(WELCOME)
    form.set("memory_aids", "off")
    assert not form.request().memory_aids
