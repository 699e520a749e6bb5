"""Seating, points and chips, for every number of players that a tournament takes."""

from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from msgspec.structs import replace

from loba_common.rules import Rules
from loba_protocol.tournaments import MAX_PLAYERS, MIN_PLAYERS, TournamentPlan
from loba_server.tournaments import pairings
from loba_server.tournaments.tournament import Entrant, Tournament
from tests.support.tournament import finished

FIELDS = range(MIN_PLAYERS, MAX_PLAYERS + 1)
ROUNDS, STAKE = 4, 7


def signed_up(players, **plan):
    entrants = tuple(Entrant(number + 1) for number in range(players))
    plan = TournamentPlan("basic", Rules(), ROUNDS, **plan)
    return Tournament(number=1, plan=plan, lot=str(players), entrants=entrants)


def with_round(record, available, rng):
    """Few totals, so that there are many ties."""
    matches = [
        match.decided_by(finished({n: rng.randrange(4) * 10 for n in match.players}, stake=STAKE))
        for match in record.next_matches(available)
    ]
    return replace(record, rounds=(*record.rounds, tuple(matches)))


def pairs(tables):
    return [frozenset(pair) for table in tables for pair in combinations(table, 2)]


def cost(tables, met, ranked):
    spread = sum(abs(ranked[a] - ranked[b]) for a, b in pairs(tables))
    return sum(met[pair] ** 2 for pair in pairs(tables)), spread


@pytest.mark.parametrize("players", FIELDS)
def test_tables_have_three_to_five_and_as_many_fours_as_can_be(players):
    sizes = pairings.table_sizes(players)
    splits = product(range(4), range(16), range(4))
    most = max(
        fours for threes, fours, fives in splits if 3 * threes + 4 * fours + 5 * fives == players
    )
    assert (sum(sizes), sizes.count(4), set(sizes) <= {3, 4, 5}) == (players, most, True)

    people = pairings.table_sizes(players, with_bots=True)
    assert (sum(people), max(people) <= 4, max(people) - min(people) <= 1) == (players, True, True)
    assert 4 * len(people) - players < 4


@pytest.mark.parametrize("players", FIELDS)
def test_a_whole_tournament_with_people_coming_and_going(players):
    rng, record, met = Random(players), signed_up(players, final=True), Counter()
    names = [entrant.person for entrant in record.entrants]
    for number in range(ROUNDS):
        available = rng.sample(names, players - number % 2 * rng.randrange(min(4, players - 2)))
        ranked = {name: n for n, name in enumerate(p for p in record.standings() if p in available)}
        record = with_round(record, available, rng)
        tables = [match.players for match in record.matches]

        assert sorted(name for table in tables for name in table) == sorted(available)
        assert sorted(map(len, tables)) == sorted(pairings.table_sizes(len(available)))
        if players >= 24:
            assert not any(met[pair] for pair in pairs(tables))
        for one, other in combinations(tables, 2) if number else ():
            for a, b in product(one, other):
                swapped = [{*one} ^ {a, b}, {*other} ^ {a, b}]
                assert cost([one, other], met, ranked) <= cost(swapped, met, ranked)
        met.update(pairs(tables))

        for match in record.matches:
            assert sum(score.points for score in match.scores) == 12 * len(match.players)
            assert sum(score.chips for score in match.scores) == 0
            for a, b in combinations(match.scores, 2):
                assert (
                    (a.card_points < b.card_points) == (a.points > b.points) == (a.place < b.place)
                )

    before = list(record.standings().values())
    keys = [(-entry.points, -entry.wins, entry.points_a_hand) for entry in before]
    assert keys == sorted(keys)
    assert sum(e.points for e in before) == 12 * sum(e.games for e in before)

    record = replace(with_round(record, names, rng), stage="finished")
    (final,), after = record.matches, list(record.standings().values())
    assert {*map(str, final.players)} == {e.name for e in before[:4]} == {e.name for e in after[:4]}
    assert after[4:] == before[4:]
    assert record.champion in [score.person for score in final.scores if score.place == 1]
    scores = [score for matches in record.rounds for match in matches for score in match.scores]
    assert sum(entry.chips for entry in after) == 0
    assert all(e.chips == sum(s.chips for s in scores if str(s.person) == e.name) for e in after)


def splits(players, sizes):
    if not sizes:
        yield []
        return
    for table in combinations(players, sizes[0]):
        for rest in splits([p for p in players if p not in table], sizes[1:]):
            yield [table, *rest]


@pytest.mark.parametrize("players", range(6, 11))
def test_a_small_field_has_the_fewest_repeats_that_any_seating_has(players):
    rng, record, met = Random(players), signed_up(players), Counter()
    names = [entrant.person for entrant in record.entrants]
    for _ in range(3):
        record = with_round(record, names, rng)
        tables = [match.players for match in record.matches]
        every = splits(names, pairings.table_sizes(players))
        fewest = min(sum(met[pair] ** 2 for pair in pairs(each)) for each in every)
        assert sum(met[pair] ** 2 for pair in pairs(tables)) == fewest
        met.update(pairs(tables))


def test_players_who_have_not_met_are_grouped_by_standing():
    ranked = list("abcdefghijk")
    assert pairings.seated(ranked, [], [4, 4, 3], Random(1)) == [[*"abcd"], [*"efgh"], [*"ijk"]]
