"""No client is sent what it cannot read. Here `take = meld` plays the part of a later rule."""

import pytest

from loba_common.refusal import Refusal
from loba_common.rules import PRESETS
from loba_protocol import features
from loba_server.config import Presets
from loba_server.tables.compatibility import check_players
from tests.support.club import ONE_HAND, play

LATER = ["rule:take=meld"]


@pytest.fixture(autouse=True)
def a_later_rule(monkeypatch):
    monkeypatch.setitem(features._FIRST_OPTIONS, "take", ("free", "play"))
    monkeypatch.setattr("loba_server.lobby.credentials.FEATURES", (*features.FEATURES, *LATER))


async def test_presets_and_the_default_are_those_that_a_client_can_play(club, clock):
    await club.restart(presets=Presets(dict(PRESETS), "argentina"))
    old, new = await club.enter("Ana"), await club.enter("Beto", features=[*LATER, "telepathy"])
    assert "argentina" not in old.last("welcome")["presets"]
    assert [peer.last("welcome")["default_preset"] for peer in (old, new)] == ["basic", "argentina"]
    assert old.last("welcome")["features"] == list(features.FEATURES)
    for wish in ({"preset": "argentina"}, {"rules": {"take": "meld"}}):
        assert await old.refusal("create", **wish) == "client_too_old"
    await old.do("create")
    assert old.table["preset"] == "basic"


async def test_a_table_and_its_stored_game_are_refused_to_a_client_that_is_too_old(club, clock):
    old, new = await club.enter("Ana"), await club.enter("Beto", features=LATER)
    await new.do("create", preset="argentina", rules=ONE_HAND)
    assert await old.refusal("join", table=1) == "client_too_old"
    await new.do("add_bot")
    await new.do("start")
    error = await old.ask("watch", table=1)
    assert (error["code"], "browser" in error["message"]) == ("not_allowed", True)
    assert await club.turned_away("Beto", token=new.token) == "client_too_old"
    await play([new])
    assert await old.refusal("get_game", game=1) == "client_too_old"
    await new.do("get_game", game=1)


async def test_the_player_whose_client_is_too_old_is_named_even_when_away(club, clock):
    ana, beto = await club.enter("Ana", features=LATER), await club.enter("Beto")
    await ana.do("create")
    await ana.do("add_bot")
    await beto.do("join", table=1)
    await club.restart()
    with pytest.raises(Refusal, match="player_too_old") as caught:
        check_players(club.tables[1].record, set(LATER))
    assert caught.value.data == {"name": "Beto"}
    await club.enter("Beto", token=beto.token, features=LATER)
    check_players(club.tables[1].record, set(LATER))
