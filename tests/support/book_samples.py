"""The club's book and a scorepad at their fullest, for the screens."""

from msgspec.structs import replace

from loba_common import PRESETS, with_options
from loba_common.scorepad import Written, WrittenHand
from loba_protocol.book import Club, GameResult, Leader, Period, SeatResult
from loba_protocol.club import Debt, GameRow
from loba_protocol.scorepads import PadInfo

WHEN = 1_800_000_000
SEASON = Period("season", 2, "Apertura", WHEN - 200 * 86400, WHEN, 1234, False, "Wenceslao Méndez")
RULES = with_options(PRESETS["argentina"], {"stake": 1000, "limit": 201})


def written(hands=12):
    """The second seat has re-entered, and the last two may."""
    usual = WrittenHand((0, 2, 3, 10, 0), 0, True)
    back = WrittenHand((0, 210, 12, 5, 40), came_in=(1,))
    last = WrittenHand((31, 0, 7, 188, 190), 1)
    return Written(RULES, 5, (back, *[usual] * (hands - 2), last))


def pad(names, **changes):
    return replace(PadInfo(7, 1, "argentina", tuple(names), written(), "Ana"), **changes)


def row(names, **changes):
    return replace(GameRow(1234, WHEN, "argentina", names, names[0], 12, 6000), **changes)


def result(names, **changes):
    seats = (SeatResult(name, n, 31 * n, -1000 * n, True) for n, name in enumerate(names, 1))
    return GameResult(row(names, **changes), tuple(seats), written())


def leaders(names):
    rows = tuple(Leader(name, 120, 100, 960, 12500, -25000, 48) for name in names)
    return Club(SEASON, "players", more=True, leaders=rows * 5)


def games(names):
    return Club(SEASON, "games", more=True, games=(row(names),) * 25)


def debts(names):
    return Club(SEASON, "debts", debts=(Debt(names[0], "Ana", 250, 1, WHEN, (12, 1234)),) * 25)
