import pytest
from msgspec.structs import replace

from loba_server.bots.arena import Record, main, play_deal, report, win_rate
from tests.support.bot_positions import ARGENTINA

SHORT = replace(ARGENTINA, max_hands=1)


def test_the_interval_takes_a_deal_as_one_sample():
    deals = [Record(wins=2)] * 50 + [Record(wins=0)] * 50
    rate, margin = win_rate(deals, seats=2)
    assert rate == 0.5
    assert margin == pytest.approx(0.0985, abs=1e-4)  # 200 separate games would give 0.069


def test_swapping_seats_cancels_the_luck_of_the_deal():
    records = play_deal(SHORT, ["normal"] * 3, "deal")
    assert [record.wins for record in records] == [1, 1, 1]
    assert len({(record.points, record.hands, record.moves) for record in records}) == 1


def test_a_record_follows_its_level_from_seat_to_seat():
    def results(lineup):
        return [(r.wins, r.points, r.moves) for r in play_deal(SHORT, lineup, "deal")]

    hard, easy = results(["hard", "easy"])
    assert hard != easy
    assert results(["easy", "hard"]) == [easy, hard]


def test_the_report_has_a_line_for_each_entrant():
    strong = Record(wins=2, points=-10, hands=4, moves=100, seconds=0.2, slowest=0.009)
    weak = Record(wins=0, points=30, hands=4, moves=100, seconds=0.01, slowest=0.001)
    lines = report(["hard", "easy"], [[strong, weak], [strong, weak], [weak, strong]]).splitlines()
    assert lines[1].split() == ["hard", "66.7%", "±", "65.3", "0.83", "1.37", "9"]
    assert lines[2].split()[:2] == ["easy", "33.3%"]


def test_the_command_plays_whole_deals(capsys):
    main(["normal", "easy", "--games", "5", "--option", "max_hands=1", "--jobs", "2"])
    heading, _, *entrants = capsys.readouterr().out.splitlines()
    assert heading == "6 games on 3 deals, basic max_hands=1"
    assert sum(float(line.split()[1].rstrip("%")) for line in entrants) == pytest.approx(100)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("hard", "2 to 5 levels"),
        ("hard easy --games 2", "two deals"),
        ("hard easy --jobs 0", "at least 1"),
        ("hard easy --option ace=top", "high, low, both"),
    ],
)
def test_the_command_explains_bad_arguments(arguments, complaint, capsys):
    with pytest.raises(SystemExit):
        main(arguments.split())
    assert complaint in capsys.readouterr().err
