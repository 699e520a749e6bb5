"""A tournament, as its players and its organizer meet it."""

import pytest
import trio

from loba_server.night.director import BREAK_SECONDS, SEATED_SECONDS
from tests.support.cup import NAMES, Cup


def points(cup):
    return {entry["name"]: entry["points"] for entry in cup.news["standings"]}


async def test_it_runs_by_itself_from_the_first_round_to_the_champion(club, clock):
    cup = await Cup.opened(club, 7, final=True)
    await cup.step("next")
    assert sorted(len(table.record.chairs) for table in club.tables.values()) == [3, 4]
    assert all(peer.table["table"] == cup.entry(name)["table"] for name, peer in cup.peers.items())
    await cup.play(until="finished")
    final = cup.news["standings"][:4]
    assert (cup.news["round"], sum(points(cup).values())) == (3, 2 * 7 * 12)
    winner = cup.peers[final[0]["name"]]
    assert (cup.news["champion"], winner.state["winner"]) == (final[0]["name"], winner.seat)
    await trio.sleep(BREAK_SECONDS + 1)
    assert club.tables == {}
    assert (await cup.enter("Zoe")).last("tournament")["champion"] == final[0]["name"]


async def test_the_champion_is_no_news_on_another_night(club, clock, monkeypatch):
    cup = await Cup.opened(club, rounds=1)
    await cup.step("next")
    await cup.play(until="finished")
    monkeypatch.setattr("time.time", lambda: 2**33)
    assert (await cup.enter("Zoe")).last("tournament") is None


async def test_only_the_organizer_runs_it_or_speaks_for_others(club, clock):
    cup = await Cup.opened(club)
    for type in ("open_tournament", "run_tournament", "sign_up", "withdraw"):
        assert await cup.peers["Beto"].refusal(type, step="next", name="Caro") == "not_organizer"
    await cup.enter("Zoe")
    await cup.organizer.do("sign_up", name="zoe")
    await cup.organizer.do("withdraw", name="Caro")
    assert list(points(cup)) == ["Ana", "Beto", "Dani", "Zoe"]


async def test_refusals_name_the_cause(club, clock, monkeypatch):
    cup = await Cup.opened(club, 3, rounds=1)
    refusal = cup.organizer.refusal
    assert await refusal("open_tournament") == "tournament_running"
    assert await refusal("run_tournament", step="next") == "too_few_entrants"
    assert await refusal("run_tournament", step="time") == "wrong_stage"
    assert await refusal("sign_up", name="Nobody") == "not_connected"
    assert await refusal("withdraw", name="Nobody") == "not_signed_up"
    monkeypatch.setattr("loba_server.night.tournament_requests.MAX_PLAYERS", 4)
    await (await cup.enter("Dani")).do("sign_up")
    assert await (eva := await cup.enter("Eva")).refusal("sign_up") == "tournament_full"
    await cup.step("next")
    assert await eva.refusal("sign_up") == "sign_up_closed"
    assert await refusal("run_tournament", step="end", round=0) == "wrong_stage"
    await cup.step("end")
    assert (cup.news["stage"], cup.news["champion"], club.tables) == ("finished", None, {})
    assert await eva.refusal("sign_up") == "no_tournament"
    for bad in ({"rounds": 0}, {"hands": 101}, {"minutes": -1}, {"turn_seconds": 1}):
        assert await refusal("open_tournament", **bad) == "option_range"
    assert await refusal("open_tournament", preset="none") == "unknown_preset"


async def test_players_are_fetched_from_other_tables(club, clock):
    cup = await Cup.opened(club)
    (zoe,) = await club.table("Zoe")
    await cup.peers["Beto"].do("join", table=1)
    await zoe.do("start")
    await cup.peers["Caro"].do("watch", table=1)
    await cup.peers["Dani"].do("create")
    await cup.step("next")
    assert {peer.table["table"] for peer in cup.peers.values()} == {3}
    assert (list(club.tables), zoe.table["players"][1]["bot"]) == ([1, 3], True)


async def test_bots_fill_the_tables_only_if_asked_for_and_have_no_standing(club, clock):
    cup = await Cup.opened(club, 5, bots="easy", rounds=1, final=True)
    await cup.step("next")
    levels = [[chair.level for chair in table.record.chairs] for table in club.tables.values()]
    assert sorted(each.count("easy") for each in levels) == [1, 2]
    await cup.play(until=lambda: cup.news["round"] == 2)
    (final,) = club.tables.values()
    assert (len(final.seat_of), len(final.record.chairs), len(points(cup))) == (4, 4, 5)


async def test_a_latecomer_plays_from_the_next_round_and_one_who_withdraws_does_not(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next", "next")
    await (await cup.enter("Eva")).do("sign_up")
    await cup.peers["Dani"].do("withdraw")
    await cup.play(until="finished")
    games = {entry["name"]: (entry["games"], entry["withdrawn"]) for entry in cup.news["standings"]}
    assert (games["Eva"], games["Dani"], games["Ana"]) == ((1, False), (1, True), (2, False))


async def test_nobody_waits_for_an_absent_player_who_is_then_left_out_until_back(club, clock):
    cup = await Cup.opened(club, 5, rounds=3)
    cup.peers["Eva"].drop()
    await cup.step("next", "next")
    assert [p["stand_in"] for p in cup.organizer.table["players"] if p["name"] == "Eva"] == [True]
    await cup.restart()
    assert [p["stand_in"] for p in cup.organizer.table["players"]].count(True) == 1
    await cup.play()
    assert (cup.entry("Eva")["points"], sum(points(cup).values())) == (0, 60)
    await cup.step("next")
    assert "Eva" not in cup.organizer.names
    await cup.enter("Eva")
    await cup.play(until="finished")
    assert cup.entry("Eva")["games"] == 1


async def test_a_phone_that_locks_in_the_break_loses_no_round(club, clock):
    cup = await Cup.opened(club, hands=2)
    await cup.step("next")
    await cup.play()
    cup.peers["Dani"].drop()
    await cup.play(until="playing")
    await cup.enter("Dani")
    await cup.play(until="finished")
    assert cup.entry("Dani")["games"] == 2


@pytest.mark.parametrize("timer", [0, 30])
async def test_a_player_who_is_connected_but_gone_holds_the_table_up_once(club, clock, timer):
    cup = await Cup.opened(club, hands=2, turn_seconds=timer)
    await cup.step("next", "next")
    began = trio.current_time()
    await cup.play(idle=["Dani"])
    own_moves = sum(frame["turn"] == cup.peers["Dani"].seat for frame in cup.organizer.all("state"))
    assert trio.current_time() - began < (timer or 120) + 2 * own_moves
    assert cup.entry("Dani")["games"] == 0


@pytest.mark.parametrize("dealt", [False, True])
async def test_walking_out_forfeits_the_round(club, clock, dealt):
    cup = await Cup.opened(club)
    await cup.step(*["next"] * (1 + dealt))
    await cup.peers["Dani"].do("leave")
    await cup.play()
    assert (cup.entry("Dani")["games"], sum(points(cup).values())) == (0, 48)


async def test_a_table_with_no_result_is_a_tie(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next", "next")
    club.parts.tables.clear_away(club.tables[1])
    await club.synced()
    await cup.play()
    assert list(points(cup).values()) == [12] * 4


async def test_when_time_is_up_the_hand_in_play_is_the_last_and_a_restart_keeps_the_clock(
    club, clock
):
    cup = await Cup.opened(club, hands=8, minutes=1)
    await cup.step("next", "next")
    await trio.sleep(40)
    await cup.restart()
    assert 20 <= cup.news["seconds"] <= 35
    await trio.sleep(36)
    assert (cup.news["time_up"], cup.news["stage"]) == (True, "playing")
    await cup.play()
    assert [entry["hands"] for entry in cup.news["standings"]] == [1] * 4


async def test_the_organizer_holds_a_break_and_ends_early(club, clock):
    cup = await Cup.opened(club, rounds=5, final=True)
    await cup.step("next", "hold")
    await cup.play()
    await trio.sleep(3600)
    assert (cup.news["stage"], cup.news["seconds"]) == ("break", None)
    await cup.step("next", "next", "end")
    await cup.play(until="finished")
    assert (cup.news["round"], cup.news["champion"]) == (2, cup.news["standings"][0]["name"])


async def test_with_too_few_left_it_waits_for_the_organizer(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    for name in NAMES[2:4]:
        await cup.peers[name].do("withdraw")
    await cup.play(until=lambda: cup.news["held"])
    await cup.peers["Dani"].do("sign_up")
    await cup.step("next")
    assert sorted(cup.organizer.names) == ["Ana", "Beto", "Dani"]


async def test_a_kill_after_any_write_loses_no_round_and_doubles_none(club, clock, monkeypatch):
    """The disk takes one more change and then no more, as if the server had died there."""
    cup = await Cup.opened(club, 6, final=True)
    kills = 0
    while cup.news["stage"] != "finished":
        write = club.disk.write

        def last_write(*statements, write=write, **how):
            write(*statements, **how)
            if how.get("promise", True):
                club.let_disk_work(False)

        if cup.news["stage"] == "sign_up":
            await cup.step("next")
        monkeypatch.setattr(club.disk, "write", last_write)
        await cup.play(until=lambda: club.disk.full or cup.news["stage"] == "finished")
        await cup.restart()
        kills += 1
    assert (kills > 10, club.rows("results"), sum(points(cup).values())) == (True, 5, 2 * 6 * 12)


async def test_a_failing_disk_only_delays_a_round(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    club.let_disk_work(False)
    await trio.sleep(3 * SEATED_SECONDS)
    assert await cup.peers["Dani"].refusal("withdraw") == "storage"
    club.let_disk_work(True)
    await cup.play(until="finished")
    assert [entry["games"] for entry in cup.news["standings"]] == [2] * 4


async def test_a_damaged_tournament_is_left_out_and_its_number_is_not_reused(club, clock, caplog):
    cup = await Cup.opened(club)
    club.db.execute("UPDATE tournaments SET record = 'x'")
    await cup.restart()
    await cup.organizer.do("open_tournament")
    assert (cup.news["number"], "Tournament 1 is damaged" in caplog.text) == (2, True)


async def test_a_screen_is_told_too(club, clock):
    cup = await Cup.opened(club)
    screen = await club.enter("", screen=True)
    assert screen.last("tournament") == cup.news
    await cup.step("next")
    assert screen.last("tournament")["stage"] == "seated"


async def test_nobody_is_shown_as_away_while_being_taken_to_their_seat(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    tables = [table for peer in cup.peers.values() for table in peer.all("table")]
    assert {player["connected"] for table in tables for player in table["players"]} == {True}


async def test_a_banned_player_is_not_seated_and_the_organizers_acts_are_logged(club, clock):
    cup = await Cup.opened(club, 6)
    await cup.organizer.do("penalize", name="Eva", penalty="ban")
    await cup.organizer.do("withdraw", name="Fede")
    await cup.step("next")
    assert sorted(cup.organizer.names) == list(NAMES[:4])
    assert club.db.execute("SELECT act, subject FROM acts").fetchall() == [
        ("tournament_open", ""),
        ("ban", "Eva"),
        ("tournament_withdraw", "Fede"),
        ("tournament_next", ""),
    ]


async def test_a_table_that_the_organizer_closes_counts_with_its_totals(club, clock):
    cup = await Cup.opened(club, hands=8)
    await cup.step("next", "next")
    await cup.play(until=lambda: cup.organizer.state["hand_no"] == 2)
    totals = dict(zip(cup.organizer.names, cup.organizer.state["scores"], strict=True))
    await cup.organizer.do("close_table", table=1, settle=True)
    await cup.play()
    assert {entry["name"]: entry["card_points"] for entry in cup.news["standings"]} == totals
    assert totals[cup.news["standings"][0]["name"]] == min(totals.values())


async def test_a_game_that_is_kept_for_another_night_is_left_alone(club, clock):
    cup = await Cup.opened(club)
    beto, caro = cup.peers["Beto"], cup.peers["Caro"]
    await beto.do("create")
    await caro.do("join", table=1)
    await beto.do("start")
    await beto.do("propose", ending="keep")
    await caro.do("vote", ending="keep", agree=True)
    await trio.sleep(1)
    await beto.do("join", table=1)
    kept = club.tables[1].record
    await cup.step("next")
    assert (kept.kept, club.tables[1].record, beto.table["table"]) == (True, kept, 2)


async def test_a_seat_that_is_left_before_the_deal_is_for_its_owner_only(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    await cup.peers["Dani"].do("leave")
    assert await (await club.enter("Zoe")).refusal("join", table=1) == "table_full"
    await cup.peers["Dani"].do("join", table=1)
    await cup.play()
    assert cup.entry("Dani")["games"] == 1


@pytest.mark.parametrize("dealt", [False, True])
async def test_a_removed_players_game_is_not_theirs(club, clock, dealt):
    cup = await Cup.opened(club, rules={"number_cards": "face", "stake": 5})
    await cup.step(*["next"] * (1 + dealt))
    await cup.organizer.do("penalize", name="Dani", penalty="remove")
    await cup.play()
    standings = await cup.organizer.fetch("get_standings")
    assert "Dani" not in str(standings)
    assert (cup.entry("Dani")["chips"], sum(points(cup).values())) == (0, 48)


async def test_a_removal_that_is_undone_before_the_deal_costs_nothing(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    for request in ("penalize", "pardon"):
        await cup.organizer.do(request, name="Dani", penalty="remove")
    await cup.peers["Dani"].do("join", table=1)
    await cup.play()
    assert cup.entry("Dani")["games"] == 1


async def test_one_who_is_removed_when_already_out_gets_no_points(club, clock):
    cup = await Cup.opened(club, 5, hands=8, rules={"number_cards": "face", "limit": 70})
    await cup.step("next", "next")
    await cup.play(until=lambda: any(cup.organizer.state["out"]))
    await club.synced()
    seats = zip(cup.organizer.names, cup.organizer.state["out"], strict=True)
    name = next(name for name, out in seats if out and name != "Ana")
    await cup.organizer.do("penalize", name=name, penalty="remove")
    await cup.play()
    assert (cup.entry(name)["games"], cup.entry(name)["points"]) == (0, 0)


async def test_a_cleared_table_is_a_tie_among_those_who_came_and_stayed(club, clock):
    cup = await Cup.opened(club, 5)
    cup.peers["Eva"].drop()
    await cup.step("next", "next")
    await cup.peers["Dani"].do("leave")
    await cup.organizer.do("penalize", name="Caro", penalty="remove")
    cup.peers["Beto"].drop()
    await club.synced()
    await cup.organizer.do("close_table", table=1, settle=False)
    await cup.play()
    assert points(cup) == {"Ana": 12, "Beto": 12, "Caro": 0, "Dani": 0, "Eva": 0}


async def test_the_last_tables_go_even_if_the_next_tournament_is_opened_at_once(club, clock):
    cup = await Cup.opened(club, rounds=1)
    await cup.step("next")
    await cup.play(until="finished")
    cup.peers["Dani"].drop()
    await cup.organizer.do("open_tournament")
    await trio.sleep(BREAK_SECONDS + 1)
    assert not club.tables and await club.turned_away("Dani") is None
