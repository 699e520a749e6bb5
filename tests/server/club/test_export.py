import csv
import json

import pytest

from loba_server.club.export import export
from loba_server.config import HostError
from tests.support.club import ONE_HAND, play


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def document(path):
    return json.loads(path.read_text(encoding="utf-8"))


async def test_finished_games_are_exported_while_the_server_runs(club, clock, tmp_path):
    names = ["=1+1", "+Ana", "-Beto", "@Caro", 'Ñata "Ж"']
    peers = await club.game(*names, rules=ONE_HAND | {"stake": 5})
    await play(peers)
    await club.game("Still", "Playing")
    written = export(club.data, out := tmp_path / "out")
    end = peers[0].state

    cells = ["'=1+1", "'+Ana", "'-Beto", "'@Caro", 'Ñata "Ж"']
    chips = [25 * (seat == end["winner"]) - 5 for seat in range(5)]
    assert [(row["name"], row["total"], row["chips"]) for row in rows(out / "games.csv")] == [
        (cell, str(total), str(won))
        for cell, total, won in zip(cells, end["scores"], chips, strict=True)
    ]
    assert {(row["evening"], row["name"]) for row in rows(out / "standings.csv")} == {
        (evening, cell) for evening in ("all", "1") for cell in cells
    }
    (game,) = document(out / "games.json")
    assert ([player["name"] for player in game["players"]], game["sheet"]) == (names, end["sheet"])
    (evening,) = document(out / "standings.json")["evenings"]
    owed = (await peers[0].fetch("get_standings"))["debts"]
    assert evening["debts"] == [{k: debt[k] for k in ("payer", "payee", "chips")} for debt in owed]
    assert not any("Still" in path.read_text(encoding="utf-8") for path in written)


async def test_a_killed_server_is_exported_whole_and_laid_out_as_ever(club, clock, tmp_path):
    for names in (("Ana", "Beto"), ("Caro", "Ñata")):
        await play(await club.game(*names, rules=ONE_HAND))
    club.kill()
    written = export(club.data, tmp_path)
    assert [game["game"] for game in document(tmp_path / "games.json")] == [1, 2]
    for path in (path for path in written if path.suffix == ".json"):
        laid_out = json.dumps(document(path), ensure_ascii=False, indent=1) + "\n"
        assert path.read_text(encoding="utf-8") == laid_out


async def test_a_damaged_game_is_left_out_with_a_warning(club, clock, tmp_path, caplog):
    for names in (("Ana", "Beto"), ("Caro", "Dani")):
        await play(await club.game(*names, rules=ONE_HAND))
    club.db.execute("UPDATE results SET outcome = '' WHERE game = 1")
    export(club.data, tmp_path)
    assert [row["name"] for row in rows(tmp_path / "games.csv")] == ["Caro", "Dani"]
    assert "game 1 is damaged" in caplog.text


async def test_no_games_give_empty_files_and_a_bad_folder_one_line(club, clock, tmp_path):
    export(club.data, tmp_path)
    assert rows(tmp_path / "standings.csv") == document(tmp_path / "games.json") == []
    with pytest.raises(HostError, match="Try another --out"):
        export(club.data, tmp_path / "games.csv")
