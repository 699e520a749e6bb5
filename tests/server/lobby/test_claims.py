"""A regular comes back on a new device, and is confirmed."""

from functools import partial

import pytest
import trio

from loba_server import limits
from tests.support.club import ONE_HAND, Peer, play
from tests.support.night import CODE, agree_to, back, game, guest, notices, organizer
from tests.support.tournament import TournamentRoom

PHONE, PIN = "192.0.2.5", "4071"


async def regular(club, name="Ana", pin=PIN):
    """Has played one game, and has gone."""
    (peer,) = await game(club, name, bots=1, **ONE_HAND)
    await play([peer])
    if pin:
        await peer.do("set_pin", pin=pin)
    peer.drop()
    return peer


async def games_of(peer):
    rows = (await peer.fetch("get_standings"))["all_time"]
    return {row["name"]: row["games"] for row in rows if "·" not in row["name"]}


def waiting(peer):
    claims = peer.last("claims")["claims"] if peer.last("claims") else []
    return [(claim["name"], claim["asked_for"], claim["table"]) for claim in claims]


async def against_a_bot(peer):
    await peer.do("create", rules=ONE_HAND)
    await peer.do("add_bot", level="easy")
    await peer.do("start")


@pytest.mark.parametrize("by", ["the PIN", "another device", "the organizer"])
async def test_games_played_meanwhile_join_the_record_even_in_mid_game(club, clock, by):
    olga, old = await organizer(club), await regular(club)
    new = await club.claimant("ána", PHONE, device="iPhone")
    await against_a_bot(new)
    await play([new])
    await new.do("rematch")
    await new.do("start")
    assert await games_of(new) == {"Ana": 1, "Ana 2": 1}
    before, token = new.state, new.token
    if by == "the PIN":
        await new.do("try_pin", pin="40 71")
    else:
        answerer = olga if by == "the organizer" else await back(club, old)
        assert waiting(answerer) == [("Ana 2", "Ana", 0)]
        await answerer.ask("answer_claim", name="Ana 2", accept=True)
    assert (new.name, new.token, new.state, new.names[0]) == ("Ana", token, before, "Ana")
    await play([new])
    await club.restart()
    assert await games_of(await back(club, new)) == {"Ana": 3}
    assert waiting(olga) == []


async def test_the_owner_is_told_of_a_new_device_once_even_if_it_has_signed_out(club, clock):
    old = await regular(club)
    new = await club.claimant("Ana", PHONE, device="iPhone")
    await new.do("try_pin", pin=PIN)
    assert notices(new) == ["confirmed"]
    await new.ask("sign_out")
    await club.restart()
    assert [n["data"] for n in (await back(club, old)).all("notice")] == [{"device": "iPhone"}]
    assert notices(await back(club, old)) == []


async def test_an_owner_who_is_connected_is_told_as_the_new_device_takes_over(club, clock):
    old = await back(club, await regular(club))
    assert await club.turned_away("Ana") == "name_in_use"
    await (await club.claimant("Ana")).do("try_pin", pin=PIN)
    assert "new_device" in notices(old) and old.heard[-1]["reason"] == "replaced"


async def test_a_pin_is_stored_hashed_and_salted(club, clock):
    for name in ("Ana", "Beto"):
        await regular(club, name, "40714071")
    assert b"40714071" not in b"".join(path.read_bytes() for path in club.data.glob("loba.*"))
    assert len(set(club.db.execute("SELECT substr(pin, 33) FROM people"))) == 2


async def test_wrong_tries_lock_a_pin_for_good_however_they_are_made(club, clock):
    old = await regular(club)
    guessers = [await club.claimant("Ana", f"192.0.2.{n}") for n in range(2 * limits.PIN_TRIES)]
    pins = ["0000"] * limits.PIN_TRIES + [PIN] * limits.PIN_TRIES
    async with trio.open_nursery() as nursery:
        for guesser, pin in zip(guessers, pins, strict=True):
            nursery.start_soon(partial(guesser.ask, "try_pin", pin=pin))
            await trio.lowlevel.checkpoint()
    assert "Ana" not in [guesser.name for guesser in guessers]
    olga = await organizer(club)
    await trio.sleep(365 * 24 * 3600)
    new = await club.claimant("Ana")
    assert await new.refusal("try_pin", pin=PIN) == "pin_locked"
    old = await back(club, old)
    assert notices(old) == ["pin_locked"]
    await olga.do("reset_pin", name="Ana")
    assert await new.refusal("try_pin", pin=PIN) == "no_pin"
    assert old.last("profile")["offer_pin"]
    await old.do("set_pin", pin="5555")
    await new.do("try_pin", pin="٥٥٥٥")


async def test_a_slip_that_is_no_pin_costs_no_try_and_a_right_one_gives_them_back(club, clock):
    await regular(club)
    for _ in range(2):
        new = await club.claimant("Ana")
        assert await new.refusal("try_pin", pin="40x1") == "pin_form"
        left = [(await new.ask("try_pin", pin="0000"))["data"]["count"] for _ in range(4)]
        assert left == [4, 3, 2, 1]
        await new.do("try_pin", pin=PIN)


@pytest.mark.parametrize("ending", ["finished", "kept"])
async def test_a_pin_is_offered_once_when_there_is_first_something_to_keep(club, clock, ending):
    def offers(*peers):
        return [each["offer_pin"] for peer in peers for each in peer.all("profile")].count(True)

    ana, beto = peers = await game(club, "Ana", "Beto", **ONE_HAND)
    assert offers(ana) == 0
    await (play(peers) if ending == "finished" else agree_to("keep", ana, beto))
    await club.restart()
    assert offers(ana, await back(club, ana)) == 1


async def test_a_claimant_takes_up_the_seat_that_waits(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    await ana.do("set_pin", pin=PIN)
    ana.drop()
    new = await club.claimant("Ana")
    await new.do("create")
    await new.do("try_pin", pin=PIN)
    assert (new.state, list(club.tables)) == (ana.state, [1])
    assert beto.table["players"][0]["connected"]


async def test_two_seats_at_one_waiting_table_become_one(club, clock):
    ana, beto = await club.table("Ana", "Beto")
    await ana.do("set_pin", pin=PIN)
    ana.drop()
    await (new := await club.enter("Ana")).do("join", table=1)
    await new.do("claim", name="Ana")
    await new.do("try_pin", pin=PIN)
    assert (beto.names, new.seat) == (["Ana", "Beto"], 0)


async def test_no_game_is_given_up_to_confirm_somebody(club, clock):
    ana, _ = await game(club, "Ana", "Beto")
    await ana.do("set_pin", pin=PIN)
    ana.drop()
    await against_a_bot(new := await club.claimant("Ana"))
    assert await new.refusal("try_pin", pin=PIN) == "two_seats"
    await play([new])
    await new.do("try_pin", pin=PIN)
    assert (new.table["table"], await games_of(new)) == (1, {"Ana": 1})


@pytest.mark.parametrize("old_game", ["abandoned", "kept, with her old device at it"])
async def test_an_old_game_waits_while_she_plays_on_at_her_table(club, clock, old_game):
    ana, beto = await game(club, "Ana", "Beto")
    await ana.do("set_pin", pin=PIN)
    if old_game == "abandoned":
        await club.restart()
    else:
        await agree_to("keep", ana, beto)
        await ana.do("join", table=1)
    await against_a_bot(new := await club.claimant("Ana"))
    await new.do("try_pin", pin=PIN)
    await play([new])
    await new.do("leave")
    await new.do("join", table=1)
    assert new.table["kept"] and new.state["hand"] == ana.state["hand"]


async def test_she_cannot_sit_down_beside_her_own_empty_seat(club, clock):
    ana, _ = await club.table("Ana", "Beto")
    ana.drop()
    assert await (await club.claimant("Ana")).refusal("join", table=1) == "seat_waits"


async def test_a_borrowed_phone_cannot_merge_its_owner_into_the_borrower(club, clock):
    await regular(club, "Beto")
    anas_phone = await back(club, await regular(club, pin=None))
    assert await anas_phone.refusal("claim", name="Beto") == "own_record"


async def test_a_claimant_hears_that_the_claim_has_lapsed(club, clock):
    olga = await organizer(club)
    for name in ("Ana", "Anita"):
        await regular(club, name)
    new = await club.claimant("Anita")
    await olga.do("rename", name="Anita", to="Ana", merge=True)
    assert new.last("profile")["claim"] is None


async def test_somebody_who_is_turned_down_at_a_locked_door_waits_no_more(club, clock):
    await regular(club)
    await (olga := await organizer(club)).do("lock_door", locked=True)
    new = await club.claimant("Ana")
    await olga.do("answer_claim", name="Ana 2", accept=False)
    assert new.hung_up and await club.turned_away("", token=new.token) == "token_withdrawn"


async def test_a_vote_outlasts_the_confirming_of_its_proposer(club, clock):
    await regular(club)
    new, beto = await club.claimant("Ana"), await guest(club, "Beto")
    await new.do("create")
    await beto.do("join", table=new.table["table"])
    await new.do("start")
    await new.do("propose", ending="keep")
    await new.do("try_pin", pin=PIN)
    assert beto.table["proposal"] == {"ending": "keep", "by": "Ana", "awaited": ["Beto"]}


async def test_an_entrant_who_has_lost_their_phone_is_taken_to_their_table(club, clock):
    room = await TournamentRoom.opened(club)
    room.peers["Dani"].drop()
    await room.step("next", "next")
    room.peers["Dani"] = new = await club.claimant("Dani")
    await room.organizer.do("answer_claim", name="Dani 2", accept=True)
    assert new.names[new.seat] == "Dani" and len(new.state["hand"]) >= 9
    await room.play()
    assert room.entry("Dani")["games"] == 1


@pytest.mark.parametrize("how", ["kept", "left"])
async def test_a_seat_is_got_back_by_join_from_any_device(club, clock, how):
    ana, beto = await game(club, "Ana", "Beto")
    await ana.do("set_pin", pin=PIN)
    await (agree_to("keep", ana, beto) if how == "kept" else ana.do("leave"))
    await (new := await club.claimant("Ana")).do("try_pin", pin=PIN)
    await new.do("join", table=1)
    assert (new.seat, new.state) == (0, ana.state)


@pytest.mark.parametrize("accept", [True, False])
async def test_the_table_can_hand_over_the_seat_and_never_the_person(club, clock, accept):
    ana, beto = await game(club, "Ana", "Beto")
    watcher, other = await club.watcher("Caro", ana), await guest(club, "Dani")
    ana.drop()
    new = await club.claimant("Ana")
    for peer in (watcher, other, new):
        assert await peer.refusal("answer_claim", name="Ana 2", accept=True) == "no_claim"
        assert waiting(peer) == []
    assert waiting(beto) == [("Ana 2", "Ana", 1)]
    await beto.do("answer_claim", name="Ana 2", accept=accept)
    assert (new.name, new.state, waiting(beto)) == ("Ana 2", ana.state if accept else None, [])
    await club.restart()
    new, owner = await back(club, new), await back(club, ana)
    assert (waiting(owner), owner.state) == ([("Ana 2", "Ana", 0)], ana.state)
    assert not accept or (new.seat, new.state["hand"]) == (None, [])


async def test_an_answer_is_for_the_claim_that_was_shown(club, clock):
    olga = await organizer(club)
    for name in ("Ana", "Beto"):
        await regular(club, name)
    await (new := await club.claimant("Ana")).do("claim", name="Beto")
    assert (
        await olga.refusal("answer_claim", name="Ana 2", asked_for="Ana", accept=True) == "no_claim"
    )
    await olga.do("answer_claim", name="Ana 2", asked_for="Beto", accept=False)
    assert await new.refusal("try_pin", pin=PIN) == "no_claim"
    assert notices(new) == ["claim_denied"]


async def test_nobody_can_take_the_place_of_a_claimant_whose_phone_has_locked(club, clock):
    await regular(club)
    (await club.claimant("Ana")).drop()
    assert await club.turned_away("Ana 2", exact=True) == "name_known"


async def test_nobody_can_be_pestered_and_the_list_has_an_end(club, clock, monkeypatch):
    await regular(club)
    tries = [
        await club.turned_away("Ana", PHONE, claim=True) for _ in range(limits.CLAIM_BURST + 1)
    ]
    assert tries == [None] * limits.CLAIM_BURST + ["too_often"]
    monkeypatch.setattr(limits, "CLAIMS", limits.CLAIM_BURST)
    assert await club.turned_away("Ana", claim=True) == "too_often"
    await club.restart()
    await club.claimant("Ana")
    assert len(club.server.people.claimants) == limits.CLAIM_BURST


async def test_a_muted_namesake_is_muted_and_a_banned_one_refused_also_when_away(club, clock):
    olga = await organizer(club)
    await regular(club)
    await olga.do("penalize", name="Ana", penalty="mute")
    new = await club.claimant("Ana")
    assert (
        await new.refusal("chat", text="boo") == await new.refusal("set_name", name="X") == "muted"
    )
    await olga.do("penalize", name="Ana", penalty="ban")
    assert await club.turned_away("ÁNA", claim=True) == "banned"
    assert await new.refusal("try_pin", pin=PIN) == "no_claim"
    assert (await olga.fetch("oversee"))["absent"] == ["Ana"]


async def test_the_same_name_is_no_way_back_to_a_table(club, clock):
    ana, beto = await club.table("Ana", "Beto")
    await ana.do("remove", seat=1)
    beto.drop()
    assert await (await club.enter("Beto")).refusal("join", table=1) == "removed_from_table"


@pytest.mark.parametrize("by", ["the PIN", "the organizer", "unlocking"])
async def test_behind_a_locked_door_a_namesake_waits(club, clock, by):
    await regular(club)
    await (await organizer(club)).do("lock_door", locked=True)
    new = await club.enter("Ana")
    olga, new = await organizer(club), await back(club, new)
    await olga.do("chat", text="psst")
    assert await new.refusal("create") == await new.refusal("chat", text="hi") == "claim_waiting"
    assert new.all("chat") == [] and (await olga.fetch("list_tables"))["people"] == ["Olga"]
    if by == "the PIN":
        await new.do("try_pin", pin=PIN)
    elif by == "the organizer":
        await olga.do("answer_claim", name="Ana 2", accept=True)
    else:
        await olga.do("lock_door", locked=False)
    await new.do("create")


async def test_the_organizers_code_alone_brings_the_organizer_back(club, clock):
    olga = await organizer(club)
    await olga.do("set_pin", pin=PIN)
    await regular(club)
    await club.restart()
    asked = await Peer(club).ask("hello", protocol=1, organizer=CODE)
    assert (asked["reason"], asked["data"]["name"]) == ("name_known", "Olga")
    assert (await club.enter("olga", PHONE, organizer=CODE)).name == "Olga"
    assert (await club.enter("Ana", organizer=CODE)).name == "Ana 2"
    await (new := await club.claimant("Olga")).do("try_pin", pin=PIN)
    assert await new.refusal("oversee") == "not_organizer", "the role comes only with the code"
