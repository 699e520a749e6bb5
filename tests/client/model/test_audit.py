"""A server that cheats at the deal is caught."""

import sys

import pytest
from msgspec.structs import replace

from loba_client.model.session.audit import Audit
from loba_common import Rules, new_game, view_of
from loba_common.shuffle import commitment_to, seed_from
from loba_protocol.club import GetGame, PastGame
from loba_protocol.tables import AddEntropy
from tests.support.display import in_asyncio
from tests.support.stage import Stage, played_out, table_for

SECRET, OTHER_SECRET = "ab" * 32, "cd" * 32
NAMES = ("Ana", "Bot 1")
RULES = Rules(max_hands=1)


def honest(mine):
    return {}


def deals_from_another_seed(mine):
    return {"seed": b"a good deal for the host"}


def picks_the_secret_afterwards(mine):
    return {"secret": OTHER_SECRET}


def drops_our_randomness(mine):
    return {"entropy": ("", "")}


def changes_a_seats_randomness_afterwards(mine):
    return {"entropy": (mine, "ff"), "shown": (mine, "")}


def picks_randomness_for_its_bot(mine):
    return {"entropy": (mine, "ff")}


def swaps_the_hands(mine):
    def stack(game):
        mine, theirs = game.hands
        return replace(game, hands=(theirs, mine))

    return {"stack": stack}


def plays_by_other_rules(mine):
    return {"rules": Rules(max_hands=1, joker_points=50)}


def makes_a_new_promise_in_mid_game(mine):
    return {"secret": OTHER_SECRET, "promises_again": True}


def keeps_the_record_to_itself(mine):
    return {"reveals": False}


async def play(
    stage,
    seed=None,
    secret=SECRET,
    stack=None,
    reveals=True,
    *,
    entropy,
    shown=None,
    rules=RULES,
    promises_again=False,
):
    game = new_game(rules, 2, seed or seed_from(secret, entropy))
    games, moves = played_out(stack(game) if stack else game)
    players = zip(stage.table.players, shown or entropy, strict=True)
    players = tuple(replace(player, entropy=value) for player, value in players)
    stage.lagging = True
    table = replace(stage.table, status="playing", game=1, players=players)
    later = replace(table, commitment=commitment_to(secret)) if promises_again else table
    deal, *rest = (view_of(game, 0) for game in games)
    await stage.hear(table, deal, later, *rest)
    assert GetGame(1) in stage.requests[-2:]
    if reveals:
        await stage.hear(PastGame(1, rules, NAMES, secret, entropy, 0, moves, False))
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
        changes_a_seats_randomness_afterwards,
        picks_randomness_for_its_bot,
        swaps_the_hands,
        plays_by_other_rules,
        makes_a_new_promise_in_mid_game,
        keeps_the_record_to_itself,
    ],
)
@in_asyncio
async def test_the_verdict_on_a_server_that(server):
    waiting = table_for(
        new_game(RULES, 2, b""),
        NAMES,
        status="waiting",
        game=None,
        commitment=commitment_to(SECRET),
    )
    async with Stage(table=waiting) as stage:
        await stage.hear(waiting)
        (mine,) = (each.value for each in stage.requests if isinstance(each, AddEntropy))
        await play(stage, **{"entropy": (mine, "")} | server(mine))
        assert ("Deals verified" in stage.text) == (server is honest)
        assert stage.status.startswith("WARNING") == (server is not honest)
        assert ("could not be checked" in stage.status) == (server is keeps_the_record_to_itself)


def test_the_check_keeps_no_view_alive():
    """A gateway has one for every page, for the whole of a long game."""
    game, audit = new_game(RULES, 2, b"any"), Audit(commitment_to(SECRET))
    view = view_of(game, 0)
    holders = sys.getrefcount(view)
    audit.saw(table_for(game, NAMES), view)
    assert sys.getrefcount(view) == holders


@pytest.mark.parametrize("server", [honest, swaps_the_hands])
@in_asyncio
async def test_solo_play_hears_of_the_deals_only_if_they_are_wrong(server):
    deal = {"status": "waiting", "game": None, "commitment": commitment_to(SECRET)}
    async with Stage(table=table_for(new_game(RULES, 2, b""), NAMES, **deal)) as stage:
        stage.client.venue = "solo"
        await stage.hear(stage.table)
        (mine,) = (each.value for each in stage.requests if isinstance(each, AddEntropy))
        await play(stage, **{"entropy": (mine, "")} | server(mine))
        assert stage.session.audit.verdict
        assert ("deals" in stage.text.lower()) == (server is not honest)
