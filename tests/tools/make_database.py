"""Write a database of today's schema, and beside it all that its players were last shown.

    python -m tests.tools.make_database

Run it once for each new schema version, and never replace the files of an earlier one: they
stand for the data on hosts' disks.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import trio
from trio.testing import MockClock

from loba_server.storage.opening import FILE_NAME
from loba_server.storage.schema import MIGRATIONS
from tests.support import night
from tests.support.club import SUDDEN_DEATH, open_club, play, to_move
from tests.support.tournament import CODE, TournamentRoom

ENTRANTS = ("Karen", "Lucas", "Mora", "Nico", "Olga", "Pablo", "Quique")


async def fill(folder):
    staked = SUDDEN_DEATH | {"stake": 5}
    async with open_club(folder) as club:
        await club.restart(organizer_code=CODE)
        finished = await club.game("Ana", "Борис", bots=["easy"], rules=staked)
        await play(finished)

        mid_turn = await club.table("Caro", "Dani", "Eva", bots=["hard"], preset="argentina")
        await mid_turn[1].do("entropy", commitment=mid_turn[1].table["commitment"], value="c0ffee")
        await mid_turn[0].do("start")
        await mid_turn.pop().do("leave")
        await play(mid_turn, until=lambda state: state["hand_no"] == 2)
        await play(mid_turn, until=lambda state: state.get("can_undo"))

        restocked = await club.game("Fede", "Gabi")
        while {"kind": "restocked"} not in restocked[0].state["events"]:
            mover = to_move(restocked)
            if mover.state["phase"] == "play":
                await mover.do("discard", card=min(mover.state["hand"]))
            else:
                await mover.do("draw", source="stock")

        offer = await club.game("Hugo", "Inés", rules=staked)
        await play(offer, until=lambda state: state["offers"])

        waiting = await club.table("Juan", bots=["normal"], turn_seconds=30, hints=False)

        room = await TournamentRoom.opened(
            club, 7, names=ENTRANTS, rounds=2, final=True, minutes=20
        )
        await room.step("next")
        await room.play(until="break")
        await room.peers[ENTRANTS[-1]].do("withdraw")
        await room.step("next", "next")

        late = await night.game(club, "Rita", "Saúl")
        late.append(await night.watcher(club, "Tito", late[0]))
        await late[2].do("ask_seat")
        await late[0].do("answer_ask", name="Tito", accept=True)
        await night.finish_hand(club, late[:2])
        await night.agree_to("stop", *late)
        owed = (await late[0].fetch("get_standings"))["debts"]

        kept = await night.game(club, "Úrsula", "Vero")
        await night.watcher(club, "Walter", kept[0], "192.0.2.7")
        await kept[0].do("remove_watcher", name="Walter")
        await night.agree_to("keep", *kept)

        await room.organizer.do("mark_paid", **{k: v for k, v in owed[0].items() if k != "since"})
        await room.organizer.do("penalize", name="Walter", penalty="ban", address=True)
        await room.organizer.do("penalize", name="Vero", penalty="mute")
        overview, standings = (
            await room.organizer.fetch("oversee"),
            await late[0].fetch("get_standings"),
        )

        peers = [*finished, *mid_turn, *restocked, *offer, *waiting, *late]
        return {
            "players": [{"token": p.token, "table": p.table, "state": p.state} for p in peers],
            "all_time": (await peers[0].fetch("get_standings"))["all_time"],
            "games": (await peers[0].fetch("list_games"))["games"],
            "tournament": {key: room.news[key] for key in ("plan", "round", "standings")},
            "debts": standings["debts"],
            "organizer": {key: overview[key] for key in ("penalized", "acts")},
            "kept": kept[0].state,
            "record": await peers[0].fetch("get_game", game=1),
        }


def main():
    target = Path(__file__).parents[1] / "server" / "fixtures" / f"schema-{len(MIGRATIONS)}.db"
    if target.exists():
        sys.exit(f"{target} exists, and must stay as it is.")
    with tempfile.TemporaryDirectory() as folder:
        shown = trio.run(fill, Path(folder), clock=MockClock(autojump_threshold=0))
        shutil.copyfile(Path(folder, FILE_NAME), target)
    target.with_suffix(".json").write_text(json.dumps(shown) + "\n")


if __name__ == "__main__":
    main()
