import pytest
from msgspec.structs import replace

from loba_common.rules import Rules
from loba_common.state import SheetRow
from loba_protocol.tournaments import TournamentPlan
from loba_server.club.places import finishes, place_of, points_for
from loba_server.tournaments.tournament import Entrant, Match, Score, Tournament
from tests.support.tournament import finished


@pytest.mark.parametrize(
    ("totals", "points"),
    [
        ((1, 2, 3), (24, 12, 0)),
        ((1, 2, 3, 4), (24, 16, 8, 0)),
        ((1, 2, 3, 4, 5), (24, 18, 12, 6, 0)),
        ((1, 2, 2, 3), (24, 12, 12, 0)),
        ((1, 1, 2, 3, 3), (21, 21, 12, 3, 3)),
    ],
)
def test_points_for_places(totals, points):
    table = finishes(finished(dict(zip("ABCDE", totals, strict=False))))
    assert tuple(points_for(mine, table) for mine in table) == points


def test_whoever_went_over_the_limit_later_is_ahead_whatever_the_total():
    totals = (20, 101, 150)
    sheet = SheetRow((0, 101, 90), (0, 101, 90)), SheetRow((20, None, 60), totals)
    game = finished(dict(zip("ABC", totals, strict=True)))
    table = finishes(replace(game, outcome=replace(game.outcome, sheet=sheet)))
    assert [place_of(mine, table) for mine in table] == [1, 3, 2]


def test_the_absent_get_nothing_and_count_as_beaten_even_if_their_seat_won():
    match = Match(("A", "B", "C", "D"), absent=("A", "D"))
    scores = match.decided_by(finished({"A": 0, "B": 10, "C": 20})).scores
    assert [(score.place, score.points) for score in scores] == [(0, 0), (1, 24), (2, 16), (0, 0)]


def test_the_tie_breaks_in_their_order():
    scores = (
        Score("Late", 2, 16, 2, 10),
        Score("Early", 2, 16, 2, 10),
        Score("Cheap", 2, 16, 4, 12),
        Score("Winner", 1, 16, 2, 50),
        Score("Points", 2, 18, 2, 90),
    )
    entrants = tuple(Entrant(name) for name in ("Early", "Late", "Cheap", "Winner", "Points"))
    rounds = ((Match((), scores=scores),),)
    record = Tournament(
        number=1, plan=TournamentPlan("", Rules(), 1), entrants=entrants, rounds=rounds
    )
    assert list(record.standings()) == ["Points", "Winner", "Cheap", "Early", "Late"]
