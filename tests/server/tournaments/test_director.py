"""A tournament, as its players and its organizer meet it."""

import pytest
import trio

from loba_server.tournaments.director import BREAK_SECONDS, SEATED_SECONDS
from tests.support.tournament import NAMES, TournamentRoom


def points(room):
    return {entry["name"]: entry["points"] for entry in room.news["standings"]}


async def test_it_runs_by_itself_from_the_first_round_to_the_champion(club, clock):
    room = await TournamentRoom.opened(club, 7, final=True)
    await room.step("next")
    assert sorted(len(table.setup.chairs) for table in club.tables.values()) == [3, 4]
    assert all(
        peer.table["table"] == room.entry(name)["table"] for name, peer in room.peers.items()
    )
    await room.play(until="finished")
    final = room.news["standings"][:4]
    assert (room.news["round"], sum(points(room).values())) == (3, 2 * 7 * 12)
    winner = room.peers[final[0]["name"]]
    assert (room.news["champion"], winner.state["winner"]) == (final[0]["name"], winner.seat)
    await trio.sleep(BREAK_SECONDS + 1)
    assert club.tables == {}
    assert (await room.enter("Zoe")).last("tournament")["champion"] == final[0]["name"]


async def test_the_champion_is_no_news_on_another_night(club, clock, monkeypatch):
    room = await TournamentRoom.opened(club, rounds=1)
    await room.step("next")
    await room.play(until="finished")
    monkeypatch.setattr("time.time", lambda: 2**33)
    assert (await room.enter("Zoe")).last("tournament") is None


async def test_only_the_organizer_runs_it_or_speaks_for_others(club, clock):
    room = await TournamentRoom.opened(club)
    for type in ("open_tournament", "run_tournament", "sign_up", "withdraw"):
        assert await room.peers["Beto"].refusal(type, step="next", name="Caro") == "not_organizer"
    await room.enter("Zoe")
    await room.organizer.do("sign_up", name="zoe")
    await room.organizer.do("withdraw", name="Caro")
    assert list(points(room)) == ["Ana", "Beto", "Dani", "Zoe"]


async def test_refusals_name_the_cause(club, clock, monkeypatch):
    room = await TournamentRoom.opened(club, 3, rounds=1)
    refusal = room.organizer.refusal
    assert await refusal("open_tournament") == "tournament_running"
    assert await refusal("run_tournament", step="next") == "too_few_entrants"
    assert await refusal("run_tournament", step="time") == "wrong_stage"
    assert await refusal("sign_up", name="Nobody") == "not_connected"
    assert await refusal("withdraw", name="Nobody") == "not_signed_up"
    monkeypatch.setattr("loba_server.tournaments.requests.MAX_PLAYERS", 4)
    await (await room.enter("Dani")).do("sign_up")
    assert await (eva := await room.enter("Eva")).refusal("sign_up") == "tournament_full"
    await room.step("next")
    assert await eva.refusal("sign_up") == "sign_up_closed"
    assert await refusal("run_tournament", step="end", round=0) == "wrong_stage"
    await room.step("end")
    assert (room.news["stage"], room.news["champion"], club.tables) == ("finished", None, {})
    assert await eva.refusal("sign_up") == "no_tournament"
    for bad in ({"rounds": 0}, {"hands": 101}, {"minutes": -1}, {"turn_seconds": 1}):
        assert await refusal("open_tournament", **bad) == "option_range"
    assert await refusal("open_tournament", preset="none") == "unknown_preset"


async def test_players_are_fetched_from_other_tables(club, clock):
    room = await TournamentRoom.opened(club)
    (zoe,) = await club.table("Zoe")
    await room.peers["Beto"].do("join", table=1)
    await zoe.do("start")
    await room.peers["Caro"].do("watch", table=1)
    await room.peers["Dani"].do("create")
    await room.step("next")
    assert {peer.table["table"] for peer in room.peers.values()} == {3}
    assert (list(club.tables), zoe.last("left")["why"]) == ([1, 3], "kept")


async def test_bots_fill_the_tables_only_if_asked_for_and_have_no_standing(club, clock):
    room = await TournamentRoom.opened(club, 5, bots="easy", rounds=1, final=True)
    await room.step("next")
    levels = [[chair.level for chair in table.setup.chairs] for table in club.tables.values()]
    assert sorted(each.count("easy") for each in levels) == [1, 2]
    await room.play(until=lambda: room.news["round"] == 2)
    (final,) = club.tables.values()
    assert (len(final.seat_of), len(final.setup.chairs), len(points(room))) == (4, 4, 5)


async def test_a_latecomer_plays_from_the_next_round_and_one_who_withdraws_does_not(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next", "next")
    await (await room.enter("Eva")).do("sign_up")
    await room.peers["Dani"].do("withdraw")
    await room.play(until="finished")
    games = {
        entry["name"]: (entry["games"], entry["withdrawn"]) for entry in room.news["standings"]
    }
    assert (games["Eva"], games["Dani"], games["Ana"]) == ((1, False), (1, True), (2, False))


async def test_nobody_waits_for_an_absent_player_who_is_then_left_out_until_back(club, clock):
    room = await TournamentRoom.opened(club, 5, rounds=3)
    room.peers["Eva"].drop()
    await room.step("next", "next")
    assert [p["stand_in"] for p in room.organizer.table["players"] if p["name"] == "Eva"] == [True]
    await room.restart()
    assert [p["stand_in"] for p in room.organizer.table["players"]].count(True) == 1
    await room.play()
    assert (room.entry("Eva")["points"], sum(points(room).values())) == (0, 60)
    await room.step("next")
    assert "Eva" not in room.organizer.names
    await room.enter("Eva")
    await room.play(until="finished")
    assert room.entry("Eva")["games"] == 1


async def test_a_phone_that_locks_in_the_break_loses_no_round(club, clock):
    room = await TournamentRoom.opened(club, hands=2)
    await room.step("next")
    await room.play()
    room.peers["Dani"].drop()
    await room.play(until="playing")
    await room.enter("Dani")
    await room.play(until="finished")
    assert room.entry("Dani")["games"] == 2


@pytest.mark.parametrize("timer", [0, 30])
async def test_a_player_who_is_connected_but_gone_holds_the_table_up_once(club, clock, timer):
    room = await TournamentRoom.opened(club, hands=2, turn_seconds=timer)
    await room.step("next", "next")
    began = trio.current_time()
    await room.play(idle=["Dani"])
    own_moves = sum(
        frame["turn"] == room.peers["Dani"].seat for frame in room.organizer.all("state")
    )
    assert trio.current_time() - began < (timer or 120) + 2 * own_moves
    assert room.entry("Dani")["games"] == 0


@pytest.mark.parametrize("dealt", [False, True])
async def test_walking_out_forfeits_the_round(club, clock, dealt):
    room = await TournamentRoom.opened(club)
    await room.step(*["next"] * (1 + dealt))
    await room.peers["Dani"].do("leave")
    await room.play()
    assert (room.entry("Dani")["games"], sum(points(room).values())) == (0, 48)


async def test_a_table_with_no_result_is_a_tie(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next", "next")
    club.server.tables.clear_away(club.tables[1])
    await club.synced()
    await room.play()
    assert list(points(room).values()) == [12] * 4


async def test_when_time_is_up_the_hand_in_play_is_the_last_and_a_restart_keeps_the_clock(
    club, clock
):
    room = await TournamentRoom.opened(club, hands=8, minutes=1)
    await room.step("next", "next")
    await trio.sleep(40)
    await room.restart()
    assert 20 <= room.news["seconds"] <= 35
    await trio.sleep(36)
    assert (room.news["time_up"], room.news["stage"]) == (True, "playing")
    await room.play()
    assert [entry["hands"] for entry in room.news["standings"]] == [1] * 4


async def test_the_organizer_holds_a_break_and_ends_early(club, clock):
    room = await TournamentRoom.opened(club, rounds=5, final=True)
    await room.step("next", "hold")
    await room.play()
    await trio.sleep(3600)
    assert (room.news["stage"], room.news["seconds"]) == ("break", None)
    await room.step("next", "next", "end")
    await room.play(until="finished")
    assert (room.news["round"], room.news["champion"]) == (2, room.news["standings"][0]["name"])


async def test_with_too_few_left_it_waits_for_the_organizer(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    for name in NAMES[2:4]:
        await room.peers[name].do("withdraw")
    await room.play(until=lambda: room.news["held"])
    await room.peers["Dani"].do("sign_up")
    await room.step("next")
    assert sorted(room.organizer.names) == ["Ana", "Beto", "Dani"]


async def test_a_kill_after_any_change_of_it_loses_no_round_and_doubles_none(club, clock):
    def stored():
        query = "SELECT json_remove(tournament, '$.seconds') FROM tournaments"
        return club.db.execute(query).fetchone()

    room = await TournamentRoom.opened(club, 6, final=True)
    await room.step("next")
    kills = 0
    while room.news["stage"] != "finished":
        before = stored()
        await room.play(until=lambda before=before: stored() != before)
        await room.restart()
        kills += 1
    assert (kills >= 9, club.rows("results"), sum(points(room).values())) == (True, 5, 2 * 6 * 12)


async def test_a_failing_disk_only_delays_a_round(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    club.let_disk_work(False)
    await trio.sleep(3 * SEATED_SECONDS)
    assert await room.peers["Dani"].refusal("withdraw") == "storage"
    club.let_disk_work(True)
    await trio.sleep(2)
    await room.play(until="finished")
    assert [entry["games"] for entry in room.news["standings"]] == [2] * 4


async def test_a_damaged_tournament_is_left_out_and_its_number_is_not_reused(club, clock, caplog):
    room = await TournamentRoom.opened(club)
    club.db.execute("UPDATE tournaments SET tournament = 'x'")
    await room.restart()
    await room.organizer.do("open_tournament")
    assert (room.news["number"], "Tournament 1 is damaged" in caplog.text) == (2, True)


async def test_a_screen_is_told_too(club, clock):
    room = await TournamentRoom.opened(club)
    screen = await club.enter("", screen=True)
    assert screen.last("tournament") == room.news
    await room.step("next")
    assert screen.last("tournament")["stage"] == "seated"


async def test_nobody_is_shown_as_away_while_being_taken_to_their_seat(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    tables = [table for peer in room.peers.values() for table in peer.all("table")]
    assert {player["connected"] for table in tables for player in table["players"]} == {True}


async def test_a_banned_player_is_not_seated_and_the_organizers_acts_are_logged(club, clock):
    room = await TournamentRoom.opened(club, 6)
    await room.organizer.do("penalize", name="Eva", penalty="ban")
    await room.organizer.do("withdraw", name="Fede")
    await room.step("next")
    assert sorted(room.organizer.names) == list(NAMES[:4])
    assert club.db.execute("SELECT act, subject FROM acts").fetchall() == [
        ("tournament_open", ""),
        ("ban", "Eva"),
        ("tournament_withdraw", "Fede"),
        ("tournament_next", ""),
    ]


async def test_a_table_that_the_organizer_closes_counts_with_its_totals(club, clock):
    room = await TournamentRoom.opened(club, hands=8)
    await room.step("next", "next")
    await room.play(until=lambda: room.organizer.state["hand_no"] == 2)
    totals = dict(zip(room.organizer.names, room.organizer.state["scores"], strict=True))
    await room.organizer.do("close_table", table=1, settle=True)
    await room.play()
    assert {entry["name"]: entry["card_points"] for entry in room.news["standings"]} == totals
    assert totals[room.news["standings"][0]["name"]] == min(totals.values())


async def test_a_game_that_is_kept_for_another_night_is_left_alone(club, clock):
    room = await TournamentRoom.opened(club)
    beto, caro = room.peers["Beto"], room.peers["Caro"]
    await beto.do("create")
    await caro.do("join", table=1)
    await beto.do("start")
    await beto.do("propose", ending="keep")
    await caro.do("vote", ending="keep", agree=True)
    await trio.sleep(1)
    await beto.do("join", table=1)
    kept = club.tables[1].setup
    await room.step("next")
    assert (kept.kept, club.tables[1].setup, beto.table["table"]) == (True, kept, 2)


async def test_a_seat_that_is_left_before_the_deal_is_for_its_owner_only(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    await room.peers["Dani"].do("leave")
    assert await (await club.enter("Zoe")).refusal("join", table=1) == "table_full"
    await room.peers["Dani"].do("join", table=1)
    await room.play()
    assert room.entry("Dani")["games"] == 1


@pytest.mark.parametrize("dealt", [False, True])
async def test_a_removed_players_game_brings_no_points_and_its_chips_stay_theirs(
    club, clock, dealt
):
    room = await TournamentRoom.opened(club, rules={"number_cards": "face", "stake": 5})
    await room.step(*["next"] * (1 + dealt))
    await room.organizer.do("penalize", name="Dani", penalty="remove")
    await room.play()
    standings = await room.organizer.fetch("get_standings")
    (dani,) = (row for row in standings["tonight"] if row["name"] == "Dani")
    assert dani["chips"] == room.entry("Dani")["chips"] != 0
    assert (dani["wins"], points(room)["Dani"], sum(points(room).values())) == (0, 0, 48)


async def test_a_removal_that_is_undone_before_the_deal_costs_nothing(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    for request in ("penalize", "pardon"):
        await room.organizer.do(request, name="Dani", penalty="remove")
    await room.peers["Dani"].do("join", table=1)
    await room.play()
    assert room.entry("Dani")["games"] == 1


async def test_one_who_is_removed_when_already_out_gets_no_points(club, clock):
    room = await TournamentRoom.opened(
        club, 5, hands=8, rules={"number_cards": "face", "limit": 70}
    )
    await room.step("next", "next")
    await room.play(until=lambda: any(room.organizer.state["out"]))
    await club.synced()
    seats = zip(room.organizer.names, room.organizer.state["out"], strict=True)
    name = next(name for name, out in seats if out and name != "Ana")
    await room.organizer.do("penalize", name=name, penalty="remove")
    await room.play()
    assert (room.entry(name)["games"], room.entry(name)["points"]) == (0, 0)


async def test_a_cleared_table_is_a_tie_among_those_who_came_and_stayed(club, clock):
    room = await TournamentRoom.opened(club, 5)
    room.peers["Eva"].drop()
    await room.step("next", "next")
    await room.peers["Dani"].do("leave")
    await room.organizer.do("penalize", name="Caro", penalty="remove")
    room.peers["Beto"].drop()
    await club.synced()
    await room.organizer.do("close_table", table=1, settle=False)
    await room.play()
    assert points(room) == {"Ana": 12, "Beto": 12, "Caro": 0, "Dani": 0, "Eva": 0}


async def test_the_last_tables_go_even_if_the_next_tournament_is_opened_at_once(club, clock):
    room = await TournamentRoom.opened(club, rounds=1)
    await room.step("next")
    await room.play(until="finished")
    room.peers["Dani"].drop()
    await room.organizer.do("open_tournament")
    await trio.sleep(BREAK_SECONDS + 1)
    assert not club.tables and await club.turned_away("Dani") is None
