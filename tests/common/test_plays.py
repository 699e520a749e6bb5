"""The list of legal plays, against trying every play there is."""

from itertools import combinations, product

from hypothesis import example, given, settings
from hypothesis import strategies as st

from loba_common import LayOff, PutDown, Rules, Swap, apply, legal_moves, view_of
from loba_common.cards import DECK, JOKER, RANKS
from loba_common.melds import is_meld
from loba_common.plays import legal_plays, melds_in
from tests.support.positions import cards, outcome, position
from tests.support.random_games import any_game, any_rules, play, some_games

# Few ranks and suits, so that most hands hold melds, with aces, twins and jokers in them.
CLOSE_CARDS = cards("Ad Ad 2d 3d 3d 4d 5d Jd Qd Kd As Ah Ac 3s 3h 3h joker joker joker")


def orders_of(group):
    """The cards by rank, with the ace at either end and the jokers in every place."""
    naturals = sorted((c for c in group if c != JOKER), key=lambda c: (RANKS.index(c[:-1]), c))
    if len(naturals) > 1 and len({card[:-1] for card in naturals}) == 1:
        yield (*naturals, *[JOKER] * group.count(JOKER))  # a pierna's order means nothing
        return
    for order in (naturals, sorted(naturals, key=lambda card: card[0] == "A")):
        for places in combinations(range(len(group)), len(group) - len(order)):
            rest = iter(order)
            yield tuple(JOKER if at in places else next(rest) for at in range(len(group)))


def every_meld(rules, hand):
    groups = {group for size in range(3, 11) for group in combinations(sorted(hand), size)}
    return {order for group in groups for order in orders_of(group) if is_meld(rules, order)}


@settings(max_examples=40)
@given(any_rules, st.permutations(CLOSE_CARDS).map(lambda pile: tuple(pile[:9])))
@example(Rules(ace="both", max_jokers=2), cards("Ad joker joker"))
@example(Rules(), cards("4s 4s 4h 4h 4c 4c 4d 4d"))
def test_every_meld_in_a_hand_is_listed_once(rules, hand):
    assert sorted(melds_in(rules, hand)) == sorted(every_meld(rules, hand))


@some_games
@given(any_game)
def test_the_listed_plays_lead_to_all_that_the_rules_accept(setup):
    for game, seat, *_ in play(*setup)[::7]:
        held = game.hands[seat] + game.discards[-1:]
        spots = product(range(len(game.melds)), set(held), ("low", "high", None), (False, True))
        tried = [LayOff(*spot) for spot in spots]
        tried += [Swap(*spot) for spot in product(range(len(game.melds)), set(held))]
        tried += [PutDown(m, take) for m in melds_in(game.rules, held) for take in (False, True)]
        reached = [outcome(apply, game, seat, move) for move in tried]
        listed = [apply(game, seat, move) for move in legal_plays(game.rules, view_of(game, seat))]
        assert {g.melds for g in listed} == {g.melds for g in reached if not isinstance(g, str)}


def test_a_joker_is_listed_at_both_ends_and_twins_once():
    game = position("joker 4s 4s", mine=["5d 6d 7d", "4h 4c 4d"])
    expected = [LayOff(0, JOKER, "high"), LayOff(0, JOKER, "low"), LayOff(1, "4s")]
    assert legal_plays(game.rules, view_of(game, 0)) == expected


def test_watchers_and_waiting_players_have_no_moves():
    game = position(*[" ".join(DECK[:9])] * 2)
    assert [legal_moves(game.rules, view_of(game, seat)) for seat in (1, None)] == [[], []]
