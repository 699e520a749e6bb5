"""Every request there is, aimed at Ana's things by those who have no right to them."""

from itertools import product

import msgspec
import pytest

from loba_protocol.requests import _BY_TYPE
from tests.support.club import Peer
from tests.support.night import agree_to, back, finish_hand, game, guest, organizer, put_totals

PIN = "4071"


async def ana_and_her_things(club):
    """A record, a debt owed to her, saved rules, a kept game, a place in a tournament and a PIN."""
    olga = await organizer(club)
    ana, hugo = peers = await game(club, "Ana", "Hugo")
    await finish_hand(club, peers)
    put_totals(club, (0, 5))
    await agree_to("stop", *peers)
    for peer in peers:
        await peer.do("leave")
    hugo, ana, _ = peers = await game(club, "Hugo", "Ana", "Caro")
    await agree_to("keep", *peers)
    await olga.do("open_tournament")
    await ana.do("sign_up")
    await ana.do("save_rules", name="hers", rules={"limit": 77})
    await ana.do("set_pin", pin=PIN)
    ana.drop()
    await club.claimant("Ana", "192.0.2.9")  # as Ana 2, for somebody to confirm
    return olga, ana, hugo


async def what_she_has(club, olga):
    ana, standings = club.server.people.find("Ana"), await olga.fetch("get_standings")
    kept = club.tables[2].setup.chairs[1]
    return {
        "self": (ana.name, ana.pin, [device.token_hash for device in ana.signed_in]),
        "record": [row for row in standings["all_time"] if row["name"] == "Ana"],
        "owed": [(debt["payee"], debt["chips"]) for debt in standings["debts"]],
        "rules": club.db.execute("SELECT * FROM rule_sets WHERE name = 'hers'").fetchall(),
        "seat": (kept.person == ana.id, kept.removed),
        "entered": "Ana" in [e["name"] for e in olga.last("tournament")["standings"]],
        "penalties": club.db.execute(
            "SELECT * FROM penalties WHERE person = ?", (ana.id,)
        ).fetchall(),
    }


def aimed_at(ana):
    """Each request in every combination of values that could touch her."""
    aims = {
        "name": ["Ana", "Ana 2", "hers", "Eva"],
        "to": ["Ana", "Eva"],
        "table": [2],
        "seat": [1],
        "game": [1, 2],
        "device": [ana.last("profile")["devices"][0]["device"]],
        "penalty": ["mute", "remove", "ban"],
        "rules": [{"limit": 50}],
        "pin": ["0000"],
        "emblem": ["sun"],
        "evening": [1],
        "payer": ["Hugo"],
        "payee": ["Ana"],
        "chips": [10],
        "paid": [1],
        "terms": [{"stake": 10}],
        "protocol": [1],
        "step": ["end"],
        "ending": ["stop"],
        "source": ["stock"],
        "card": [ana.state["hand"][0]],
        "cards": [ana.state["hand"][:3]],
        "meld": [0],
        "players": [["Ana", "Hugo"]],
        "hand": [{"points": [120, 0]}],
        "pad": [3, 4],
        "version": [1, 2],
        "number": [1],
        "path": ["nowhere"],
        **{field: ["ab"] for field in ("text", "commitment", "value")},
        **{field: [True] for field in ("accept", "agree", "settle", "locked", "merge")},
    }
    # These would take the sender away from the table, so they come last.
    for kind in sorted(_BY_TYPE, key=lambda kind: kind in ("leave", "resume")):
        fields = [
            f.name for f in msgspec.structs.fields(_BY_TYPE[kind]) if f.required or f.name in aims
        ]
        for values in product(*(aims[field] for field in fields)):
            yield {"type": kind, **dict(zip(fields, values, strict=True))}


@pytest.mark.parametrize("who", ["a namesake", "a watcher", "her table's host", "a banned guest"])
@pytest.mark.parametrize("address", ["127.0.0.1", "192.0.2.5"])
async def test_no_request_gets_at_them(club, clock, who, address):
    olga, ana, hugo = await ana_and_her_things(club)
    before = await what_she_has(club, olga)
    assert before["owed"] == [("Ana", 10)] and all(before[k] for k in before if k != "penalties")
    eva = await guest(club, "Eva", address)
    match who:
        case "a namesake":
            thief = await club.claimant("ana", address)
        case "a watcher":
            await (thief := eva).do("watch", table=2)
        case "her table's host":
            await eva.do("watch", table=2)
            await (thief := hugo).do("join", table=2)
            assert hugo.table["host"] == hugo.seat
        case "a banned guest":
            await olga.do("penalize", name="Eva", penalty="ban")
            thief = Peer(club, address)
            assert await thief.refusal("hello", protocol=1, name="Ana", token=eva.token) == "banned"
    tried = set()
    for request in aimed_at(ana):
        if who == "a banned guest" and request["type"] == "hello":
            request |= {"token": eva.token}
        assert await thief.refusal(**request) not in ("internal", "no answer yet"), request
        assert await what_she_has(club, olga) == before, request
        tried.add(request["type"])
        if who == "a namesake" and thief.table and request["type"] != "watch":
            await thief.ask("leave")  # so as to try the lobby's requests too
    assert tried == set(_BY_TYPE)
    hands = [state["hand"] for peer in (thief, eva) for state in peer.all("state")]
    assert ana.state["hand"] not in hands and ana.token not in repr(thief.heard)
    await (ana := await back(club, ana)).do("join", table=2)
    assert ana.seat == 1
