from hypothesis import given
from hypothesis import strategies as st

from loba_protocol.club import Debt, Standing
from loba_server.storage.debts import settle


def standings(*chips):
    return [Standing(f"P{number}", 1, 0, 1, 0, each) for number, each in enumerate(chips)]


@given(st.lists(st.integers(-20, 20), max_size=15))
def test_the_transfers_leave_everyone_at_zero(chips):
    rows = standings(*chips, -sum(chips))
    left = {row.name: row.chips for row in rows}
    debts = settle(rows)
    for debt in debts:
        assert left[debt.payer] < 0 < debt.chips <= left[debt.payee]
        left[debt.payer] += debt.chips
        left[debt.payee] -= debt.chips
    assert set(left.values()) == {0}
    assert len(debts) <= max(0, sum(row.chips != 0 for row in rows) - 1)


def test_those_who_break_even_among_themselves_settle_apart():
    debts = settle(standings(6, 4, -4, -3, -3))
    assert set(debts) == {Debt("P2", "P1", 4), Debt("P3", "P0", 3), Debt("P4", "P0", 3)}
    assert len(settle(standings(7, 5, -5, -6, -1))) == 3
