"""What a game may cost is on the screen before a player is in for it."""

from loba_protocol.lobby import Join, TableRow, Tables, Terms
from loba_protocol.tables import Player, Proposal
from tests.support.display import in_asyncio
from tests.support.stage import Stage, position, table_for

TERMS = Terms(stake=7, hints=True)


@in_asyncio
async def test_the_lobby_shows_the_terms_and_a_stray_enter_does_not_accept_them():
    async with Stage(None) as stage:
        await stage.hear(Tables((TableRow(1, ("Beto",), 4, "basic", "waiting", terms=TERMS),)))
        assert "stake 7" in stage.text
        await stage.press("enter")
        assert "you owe 7 chips" in stage.text
        await stage.press("enter")
        assert not any(isinstance(request, Join) for request in stage.requests)
        await stage.press("enter down enter")
        assert stage.requests[-1] == Join(1, TERMS)


@in_asyncio
async def test_a_vote_to_stop_says_what_it_costs_the_voter():
    game = position("4s 4h 9d", options={"stake": 7}, scores=(90, 0), hand_no=3)
    players = Player("Ana", False, True, chips=-7), Player("Beto", False, True, chips=7)
    table = table_for(game, players=players, proposal=Proposal("stop", "Beto", ("Ana",)))
    async with Stage(game, table=table) as stage:
        assert "You would owe 7 chips" in " ".join(stage.text.split())
