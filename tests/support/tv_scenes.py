"""What a big screen may find as it comes in. Each scene gives selectors for what it must show."""

from functools import partial

from msgspec.structs import replace

from loba_protocol.basics import Notice
from loba_protocol.club import Standings
from loba_protocol.lobby import TableRow, Tables
from tests.support import book_samples, scenes, tournament_samples
from tests.support.real_server import ROOT
from tests.support.scenes import FIFTEEN_MELDS, LONG_NAMES, WITH_THE_LONGEST, full_table
from tests.support.stage import position, table_for

TV_LAYOUT = ROOT / "tests" / "client" / "web" / "tv_layout.js"
TELEVISIONS = (1280, 720), (1920, 1080)
_FRIENDS = ("Ana", "Beto", "Carolina", "Dmitri")


def row(number, names=LONG_NAMES, status="playing", **changes):
    totals = (48, 7, 100, -10, 62)[: len(names)]
    return TableRow(number, names, 5, "basic", status, totals, 2, **changes)


def watch(stage, game, names, rows):
    stage.game, stage.table = game, table_for(game, names, you=None)
    stage.news.append(Tables(tuple(rows)))
    stage.news.append(Standings(scenes.STANDINGS, scenes.STANDINGS, ()))


def tournament(step, players, **changes):
    news = tournament_samples.tournament(LONG_NAMES, step, me=False, **changes)
    return replace(news, standings=news.standings[:players])


def nobody(stage):
    return [".invitation", ".logo"]


def evening(stage):
    melds = ["4s 4h 4c", "9d 10d joker Qd", "5c 6c 7c 8c 9c", "Ks Kh Kd", "2h 3h 4h"]
    game = position("2c 9h", melds=melds, seats=4, scores=(48, 7, 100, -10), hand_no=2)
    owned = (replace(meld, owner=n % 3) for n, meld in enumerate(game.melds))
    rows = row(1, _FRIENDS), row(2, ("Eva", "Fermín", "Graciela"))
    watch(stage, replace(game, melds=tuple(owned)), _FRIENDS, rows)
    return [".meld", ".shown", ".league"]


def fullest(stage, melds=FIFTEEN_MELDS):
    watch(stage, full_table(melds), LONG_NAMES, map(row, range(1, 16)))
    return [".meld", ".shown", ".league"]


def scorepad(stage):
    stage.news = [book_samples.pad(LONG_NAMES)]
    return [".sheet", ".tables"]


def announcement(stage):
    stage.news.append(Notice("announcement", {"text": "Hay empanadas en la cocina. " * 10}))
    return [*fullest(stage, WITH_THE_LONGEST), ".announcement"]


def round_in_play(stage):
    fullest(stage)
    stage.news.append(tournament("playing", 60, seconds=600))
    return [".meld", ".shown", "#side .heading"]


def champion_beside_a_game(stage):
    stage.news = [tournament("finished", 26, champion=LONG_NAMES[0])]
    return [*fullest(stage), "#side .champion"]


def everybody(stage, step, players, **changes):
    stage.news = [tournament(step, players, **changes)]
    return [".invitation", ".seating" if step == "seated" else ".standings"]


TV_SCENES = {
    scene.__name__: scene
    for scene in (
        nobody,
        evening,
        fullest,
        announcement,
        round_in_play,
        champion_beside_a_game,
        scorepad,
    )
} | {
    f"{step}_{players}": partial(everybody, step=step, players=players, **changes)
    for players in (26, 60)
    for step, changes in {
        "sign_up": {},
        "seated": {"seconds": 600},
        "break": {},
        "finished": {"champion": LONG_NAMES[0]},
    }.items()
}
