import random

import pytest
from msgspec.structs import replace

from loba_common import Discard, Draw, LayOff, PutDown, Undo, apply, with_options
from loba_common.advice import Fact
from loba_common.review import outcome
from loba_server.bots.coach import review as reviewing
from loba_server.bots.coach.judging import unfamiliar
from loba_server.bots.coach.review import decisions, judged, review
from loba_server.bots.levels import hard
from loba_server.bots.search.planner import Plan, Turn
from tests.support import blunders
from tests.support.bot_positions import ARGENTINA, BASIC, asked, cards, played_game, position


@pytest.fixture(scope="module")
def lost():
    games, record, made = blunders.lost_on_purpose()
    return games, made, review(games, (move for _, move in record.moves))


def test_a_game_lost_on_purpose_has_its_three_blunders_found_and_explained(lost):
    games, made, found = lost
    assert {(each.seat, each.seq) for each in found.mistakes} == {(0, seq) for seq in made.values()}
    by_seq = {each.seq: each for each in found.mistakes}
    left, broken, missed = (by_seq[made[blunder]] for blunder in blunders.BLUNDERS)
    assert (left.facts[0].kind, left.facts[0].card) == ("makes", games[left.seq - 1].discards[-1])
    assert ("breaks", broken.played[0].card) in [(fact.kind, fact.card) for fact in broken.facts]
    assert (missed.facts[0].kind, missed.big) == ("out_bonus", True)


def test_the_blunders_count_as_play_and_the_rest_as_luck(lost):
    *_, found = lost
    loser, winner = found.seats
    assert loser.accuracy < winner.accuracy == 100
    assert -50 < loser.play < -10 and winner.play == pytest.approx(-loser.play, abs=0.2)
    assert (found.chart[0].chances, found.chart[-1].chances) == ((50, 50), (0, 100))
    assert loser.start + loser.play + loser.luck == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_a_thrown_game_is_put_down_to_play_in_figures_that_a_chance_can_have(rules, seed):
    games, moves = blunders.thrown(replace(rules, max_hands=3), seed)
    loser, winner = review(games, moves).seats
    assert games[-1].winner == 1 and loser.mistakes > 10
    assert 0 <= loser.start + loser.play < 15 and 85 < winner.start + winner.play <= 100
    assert abs(loser.luck) < abs(loser.play) / 2


def test_a_stand_ins_mistake_is_marked_and_is_not_the_persons(lost):
    games, _, found = lost
    worst, *rest = found.mistakes
    moves = (move for _, move in blunders.lost_on_purpose()[1].moves)
    again = review(games, moves, stood_in={worst.seq})
    assert again.mistakes == (replace(worst, stand_in=True), *rest)
    before, now = found.seats[0], again.seats[0]
    assert (now.stood_in, now.mistakes, now.play) == (1, before.mistakes - 1, before.play)
    assert now.accuracy > before.accuracy


def test_a_decision_is_judged_on_what_its_player_could_see(lost):
    games, _, found = lost
    for mistake in found.mistakes:
        game = games[mistake.seq - 1]
        hidden = [*game.hands[1], *game.stock]
        random.Random(0).shuffle(hidden)
        held = len(game.hands[1])
        other = replace(
            game, hands=(game.hands[0], tuple(hidden[:held])), stock=tuple(hidden[held:])
        )
        turn = Turn(Plan((), game.hands[0]), None)
        if isinstance(mistake.played[-1], Discard):
            turn = turn._replace(throw=mistake.played[-1].card)
        assert judged(other, turn)[1:] == judged(game, turn)[1:]


def test_a_close_call_is_no_mistake():
    game = position("3s 5d 9h 9c")  # nothing tells the two lonely cards apart by much
    best, second = hard.judge(*asked(game)).choices()[:2]
    lost = judged(game, second.turn).cost
    assert {best.turn.throw, second.turn.throw} == {"3s", "5d"}
    assert (lost.size > 0, lost.close, lost.accuracy) == (True, True, 1)


def test_going_out_to_lose_the_game_is_explained_by_the_score():
    table = {"mine": ["4s 4h 4c"], "theirs": ["6s 6h 6c"], "pile": "4s 4h 4c 4d 6d 6d 6h 6s"}
    rules = replace(BASIC, max_hands=1, bonus_points=25)  # which alone can make up 22 points
    game = position("4d 9c", rules=rules, scores=(22, 0), **table)
    games = [replace(game, hands=(game.hands[0], cards("2s 3h")))]
    for move in (moves := [LayOff(0, "4d"), Discard("9c")]):
        games.append(apply(games[-1], 0, move))
    [mistake] = review(games, moves).mistakes
    assert mistake.facts[0] == Fact("score", n=22, of=0, seat=1)


def test_what_was_undone_is_no_decision():
    games, meld = [position("4s 4h 4c 9d Kd", pile="Qd", phase="draw")], PutDown(cards("4s 4h 4c"))
    moves = [Draw("discard"), meld, Undo(), Undo(), Draw("stock"), meld, Undo(), Discard("Kd")]
    for move in moves:
        games.append(apply(games[-1], 0, move))
    found = [turn.moves for _, turn in decisions(games, moves)]
    assert found == [(Draw("stock"),), (Discard("Kd"),)]


def test_a_long_chart_is_thinned_and_its_mistakes_stay_on_it(monkeypatch):
    monkeypatch.setattr(reviewing, "MOMENTS_SHOWN", 10)
    rules = with_options(ARGENTINA, {"limit": 30})
    games, moves = played_game(rules, ("easy",) * 3, "knocked out")
    found = review(games, moves)
    assert len(found.chart) <= 11 and found.chart[-1].chances[games[-1].winner] == 100
    assert all(sum(moment.chances) == pytest.approx(100, abs=0.2) for moment in found.chart)
    for mistake in found.mistakes:
        assert found.chart[mistake.moment].hand_no <= mistake.hand_no
        better = games[mistake.seq - 1]
        for move in mistake.better:
            better = apply(better, mistake.seat, move)
        if isinstance(move, Discard):
            assert mistake.as_good[0] == outcome(better.hands[mistake.seat], move.card)
    assert found.mistakes


@pytest.mark.parametrize(
    ("rules", "changes", "far"),
    [
        (BASIC, {"max_hands": 3, "stake": 5, "ace": "both", "ace_points": 15}, ()),
        (ARGENTINA, {}, ()),
        (BASIC, {"joker_points": 50, "min_escalera": 4}, ("min_escalera", "joker_points")),
        (ARGENTINA, {"take": "free"}, ("take",)),
    ],
)
def test_rules_far_from_the_training_are_named(rules, changes, far):
    assert unfamiliar(with_options(rules, changes)) == far
