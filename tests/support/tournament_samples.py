"""A tournament and a season at their fullest, for the scenes of every front end."""

from msgspec.structs import replace

from loba_common.rules import Rules
from loba_protocol.club import PersonPage, RatedGame, Rating, Ratings, Rivalry, Title
from loba_protocol.tournaments import Placing, TournamentInfo, TournamentPlan

_PLAN = TournamentPlan("argentina", Rules(max_hands=4, stake=1000), 10, True, 25)
_ENDED = 1_800_000_000


def tournament(names, stage, *, me=True, **changes):
    """Sixty players, with Ana far down."""
    names = [*names, *(f"Jugador {n}" for n in range(len(names), 60))]
    names[40] = "Ana" if me else "Zoe"
    entries = [
        Placing(name, 240 - 4 * n, 9, 3, 36, 450, -9000, withdrawn=n == 3)
        if stage != "sign_up"
        else Placing(name)
        for n, name in enumerate(names[: 59 if stage == "sign_up" else 60])
    ]
    if stage in ("seated", "playing"):
        entries = [replace(e, table=101 + n // 4) for n, e in enumerate(entries)]
    changes = {"round": 0 if stage == "sign_up" else 9} | changes
    return TournamentInfo(1, _PLAN, stage, standings=tuple(entries), **changes)


def ratings(names):
    rows = (
        Rating(name, 1710 - 90 * n, 120 // (1 + 9 * n), 1, n > 1) for n, name in enumerate(names)
    )
    return Ratings(tuple(rows), (Title(1, _ENDED, names[0], 1, 60),))


def player(names):
    changes = [54, -20, 31, -48, 12] * 4
    results = tuple(
        RatedGame(1000 + n, _ENDED, 1 + n % 4, 4, 1500 + sum(changes[: n + 1]), change)
        for n, change in enumerate(changes)
    )
    rivals = tuple(Rivalry(name, 12, 1, 7) for name in names[1:])
    title = Title(1, _ENDED, names[0], 3, 60)
    return PersonPage(Rating(names[0], 1616, 120, 41, False), results, rivals, (title,))
