from hypothesis import given

from loba_client.model.session.score_sheet import ScoreSheet, sheet_rows
from loba_client.model.sheets import Cell
from loba_common import view_of
from loba_common.state import SheetRow
from loba_protocol.tables import Recap
from tests.support.random_games import any_game, play, some_games


def added_up(rows, seat):
    """As a player would check their column."""
    total = 0
    for cell in (row.cells[seat] for row in rows):
        if cell.points is not None:
            total += cell.points
            assert cell.total == total
        total = next(n for n in (cell.reentered_on, cell.joined_on, total) if n is not None)
    return total


@some_games
@given(any_game)
def test_at_every_moment_each_column_adds_up_and_a_latecomer_sees_the_same(setup):
    sheet = ScoreSheet()
    for *_, game in play(*setup):
        view, late = view_of(game, None), ScoreSheet()
        sheet.follow(view)
        late.recall(Recap(game.hand_no, game.log, game.sheet, game.went_out))
        late.follow(view)
        assert late.rows == sheet.rows
        assert len(sheet.rows) == len(game.sheet)
        for seat, total in enumerate(game.scores if game.sheet else ()):
            assert added_up(sheet.rows, seat) == total
            marks = [row.cells[seat].reentered_on is not None for row in sheet.rows]
            assert sum(marks) == game.reentries[seat]


def test_a_reentry_a_late_seat_and_a_player_who_is_out():
    hands = [SheetRow((0, 105, 120), (0, 105, 120)), SheetRow((9, 0, None, 4), (9, 0, 120, 4))]
    first, second = sheet_rows(hands, {1: 0, 2: 1}, (9, 0, 120, 4, 9))
    assert first.cells == (
        Cell(0, 0, went_out=True),
        Cell(105, 105, reentered_on=0),
        Cell(120, 120),
        Cell(joined_on=0),
        Cell(),
    )
    assert second.cells[1:] == (Cell(0, 0, went_out=True), Cell(), Cell(4, 4), Cell(joined_on=9))
