from hypothesis import given
from hypothesis import strategies as st

from loba_common.debts import settle


@given(st.lists(st.integers(-20, 20), max_size=15))
def test_the_payments_leave_everyone_at_zero(chips):
    balances = dict(enumerate([*chips, -sum(chips)]))
    left, payments = dict(balances), settle(balances)
    for payer, payee, paid in payments:
        assert left[payer] < 0 < paid <= left[payee]
        left[payer] += paid
        left[payee] -= paid
    assert set(left.values()) == {0}
    assert len(payments) <= max(0, sum(map(bool, balances.values())) - 1)


def test_those_who_break_even_among_themselves_settle_apart():
    assert set(settle(dict(enumerate([6, 4, -4, -3, -3])))) == {(2, 1, 4), (3, 0, 3), (4, 0, 3)}
    assert len(settle(dict(enumerate([7, 5, -5, -6, -1])))) == 3
