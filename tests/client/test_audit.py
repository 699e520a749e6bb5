"""A server that cheats at the deal is caught."""

import pytest
from msgspec.structs import replace

from loba_common import Rules, new_game, view_of
from loba_common.shuffle import commitment_to, seed_from
from loba_protocol.messages import GameRecord
from loba_protocol.requests import AddEntropy, GetGame
from tests.client.display import in_asyncio
from tests.client.stage import Stage, played_out, table_for

SECRET, OTHER_SECRET = "ab" * 32, "cd" * 32
RULES = Rules(max_hands=1)


def honest(mine):
    return {}


def deals_from_another_seed(mine):
    return {"seed": b"a good deal for the host"}


def picks_the_secret_afterwards(mine):
    return {"secret": OTHER_SECRET}


def drops_our_randomness(mine):
    return {"entropy": ("", "")}


def changes_a_friends_randomness_afterwards(mine):
    return {"entropy": (mine, "ff"), "shown": (mine, "")}


def swaps_two_cards_of_the_stock(mine):
    def stack(game):
        return replace(game, stock=(game.stock[-1], *game.stock[1:-1], game.stock[0]))

    return {"stack": stack}


def keeps_the_record_to_itself(mine):
    return {"reveals": False}


async def play(stage, seed=None, secret=SECRET, stack=None, reveals=True, *, entropy, shown=None):
    game = new_game(RULES, 2, seed or seed_from(secret, entropy))
    games, moves = played_out(stack(game) if stack else game)
    players = zip(stage.table.players, shown or entropy, strict=True)
    players = tuple(replace(player, entropy=value) for player, value in players)
    stage.lagging = True
    await stage.hear(
        replace(stage.table, status="playing", game=1, players=players),
        *(view_of(game, 0) for game in games),
    )
    assert stage.requests[-1] == GetGame(1)
    if reveals:
        await stage.hear(GameRecord(1, RULES, ("Ana", "Beto"), secret, entropy, 0, moves, False))
    else:
        await stage.refuse_last("no_such_game")
    await stage.catch_up()


@pytest.mark.parametrize(
    "server",
    [
        honest,
        deals_from_another_seed,
        picks_the_secret_afterwards,
        drops_our_randomness,
        changes_a_friends_randomness_afterwards,
        swaps_two_cards_of_the_stock,
        keeps_the_record_to_itself,
    ],
)
@in_asyncio
async def test_the_verdict_on_a_server_that(server, monkeypatch):
    monkeypatch.setattr("os.urandom", bytes)
    waiting = table_for(
        new_game(RULES, 2, b""), status="waiting", game=None, commitment=commitment_to(SECRET)
    )
    async with Stage(table=waiting) as stage:
        await stage.hear(waiting)
        (mine,) = (each.value for each in stage.requests if isinstance(each, AddEntropy))
        await play(stage, **{"entropy": (mine, "")} | server(mine))
        assert ("Deals verified" in stage.text) == (server is honest)
        assert ("DO NOT CHECK OUT" in stage.status) == (server is not honest)
