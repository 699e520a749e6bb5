"""A tournament and a season at their fullest, for the scenes of every front end."""

from msgspec.structs import replace

from loba_common.rules import Rules
from loba_protocol import season as sn
from loba_protocol import tournaments as tn

_PLAN = tn.TournamentPlan("argentina", Rules(max_hands=4, stake=1000), 10, True, 25)
_ENDED = 1_800_000_000


def tournament(names, stage, *, me=True, **changes):
    """Sixty players, with Ana far down."""
    names = [*names, *(f"Jugador {n}" for n in range(len(names), 60))]
    names[40] = "Ana" if me else "Zoe"
    entries = [
        tn.Placing(name, 240 - 4 * n, 9, 3, 36, 450, -9000, withdrawn=n == 3)
        if stage != "sign_up"
        else tn.Placing(name)
        for n, name in enumerate(names[: 59 if stage == "sign_up" else 60])
    ]
    if stage in ("seated", "playing"):
        entries = [replace(e, table=101 + n // 4) for n, e in enumerate(entries)]
    changes = {"round": 0 if stage == "sign_up" else 9} | changes
    return tn.Tournament(1, _PLAN, stage, standings=tuple(entries), **changes)


def ratings(names):
    rows = (
        sn.Rating(name, 1710 - 90 * n, 120 // (1 + 9 * n), 1, n > 1) for n, name in enumerate(names)
    )
    return sn.Ratings(tuple(rows), (sn.Title(1, _ENDED, names[0], 1, 60),))


def player(names):
    changes = [54, -20, 31, -48, 12] * 4
    results = tuple(
        sn.RatedGame(1000 + n, _ENDED, 1 + n % 4, 4, 1500 + sum(changes[: n + 1]), change)
        for n, change in enumerate(changes)
    )
    rivals = tuple(sn.Rivalry(name, 12, 1, 7) for name in names[1:])
    title = sn.Title(1, _ENDED, names[0], 3, 60)
    return sn.PlayerPage(sn.Rating(names[0], 1616, 120, 41, False), results, rivals, (title,))
