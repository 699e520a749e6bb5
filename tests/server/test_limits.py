"""The limits that are not about sockets, and the table of all limits in the docs."""

import re

import pytest
import trio

from loba_common import scorepad
from loba_protocol import book, hosting, tournaments
from loba_protocol import limits as wire_limits
from loba_server import house_rules, limits
from tests.support.club import to_move
from tests.support.real_server import ROOT


def documented_numbers():
    """For each row of the docs' table, the numbers in its `value` column."""
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| (.+?) \|", page.split("\n## ")[0])
    return {
        what: [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", value)]
        for what, value in rows[1:]
    }


def test_the_docs_state_every_limit_as_the_code_has_it():
    used = set()

    def of(module, *names, unit=1):
        used.update(names)
        return [getattr(module, name) / unit for name in names]

    assert documented_numbers() == {
        "A client's frame": of(wire_limits, "CLIENT_FRAME_BYTES", "CLIENT_FRAME_ITEMS", "NESTING"),
        "A name": of(wire_limits, "NAME_CELLS"),
        "A chat message": of(wire_limits, "CHAT_CHARS"),
        "Chat rate": of(limits, "CHAT_BURST", "CHATS_A_SECOND"),
        "Other requests, but for moves and pings": of(
            limits, "REQUEST_BURST", "REQUESTS_A_SECOND", "HEAVY_REQUEST_COST"
        ),
        "Chat from one address": of(limits, "ADDRESS_CHAT_BURST", "ADDRESS_CHATS_A_SECOND"),
        "Hellos from one address": of(limits, "ADDRESS_HELLO_BURST", "ADDRESS_HELLOS_A_SECOND"),
        "Tables opened from one address": of(limits, "TABLES_AN_ADDRESS"),
        "Browsers' connections": of(limits, "BROWSERS_AN_ADDRESS"),
        "New ones from an address": of(limits, "BROWSER_BURST", "BROWSERS_A_SECOND"),
        "One that carries nothing": of(limits, "BROWSER_IDLE_SECONDS"),
        "A person's devices": of(limits, "DEVICES_EACH"),
        "People who have gone with nothing to their name": [
            *of(limits, "PASSER_BY_SECONDS", unit=3600),
            *of(limits, "PASSERS_BY"),
        ],
        "Big screens": of(limits, "SCREENS"),
        "A move code": of(limits, "MOVE_CODE_SECONDS", "MOVE_CODE_GUESSES", "MOVE_CODES"),
        "People who wait to be confirmed": of(limits, "CLAIMS"),
        "Wrong tries at a PIN": of(limits, "PIN_TRIES"),
        "A person's changes of name or PIN": [
            *of(limits, "OWN_CHANGE_BURST"),
            1,
            *of(limits, "OWN_CHANGE_EVERY_SECONDS"),
        ],
        "Those from one address": of(limits, "ADDRESS_CHANGE_BURST", "ADDRESS_CHANGES_A_SECOND"),
        "Claims to a name from one address": [
            *of(limits, "CLAIM_BURST"),
            1,
            *of(limits, "CLAIM_EVERY_SECONDS"),
        ],
        "A table's chat retold on entering": of(limits, "CHAT_HISTORY_LINES"),
        "Wrong passwords and codes": [1, *of(limits, "GUESS_SECONDS")],
        "Discovery probes": of(limits, "PROBE_BURST", "PROBES_A_SECOND"),
        "Connections": of(limits, "CONNECTIONS", "SPARE_DESCRIPTORS"),
        "Time to say hello": of(limits, "HELLO_SECONDS"),
        "Silence": of(wire_limits, "SILENCE_SECONDS"),
        "A slow reader's backlog": of(limits, "BACKLOG_BYTES", unit=2**20),
        "Tables": of(limits, "TABLES"),
        "Games kept for another night": of(limits, "KEPT_GAMES"),
        "Watchers at a table": of(limits, "WATCHERS"),
        "Undos in a turn": of(limits, "UNDOS_A_TURN"),
        "The turn timer": [wire_limits.TURN_SECONDS[0], wire_limits.TURN_SECONDS[-1]],
        "A game with no player present": of(limits, "KEEP_GAME_SECONDS", unit=3600),
        "Any other table with none": of(limits, "KEEP_IDLE_TABLE_SECONDS", unit=60),
        "Events retold on returning": of(limits, "RECAP_EVENTS"),
        "Players in a tournament": of(tournaments, "MAX_PLAYERS"),
        "People kept out of one table": of(limits, "REMOVED_A_TABLE"),
        "A locked door, or a ban on an address": of(limits, "DOOR_SECONDS", unit=3600),
        "The organizer's overview": of(limits, "OVERVIEW_SECONDS", "ACTS_SHOWN", "ABSENT_SHOWN"),
        "Saved sets of rules": of(limits, "RULE_SETS", "RULE_SETS_EACH"),
        "Rows in the lobby's standings": of(limits, "STANDINGS_ROWS"),
        "Rows on a Club page, and on a printed one": of(book, "PAGE_ROWS", "MOST_ROWS"),
        "Open scorepads": of(limits, "PADS", "PADS_EACH"),
        "A scorepad": of(scorepad, "MOST_HANDS", "MOST_POINTS"),
        "Results offered to confirm": of(limits, "TO_CONFIRM"),
        "Backups that are kept": of(limits, "BACKUPS_KEPT"),
        "Quiet before a night's backup": of(limits, "BACKUP_AFTER_SECONDS", unit=60),
        "Staying awake after the last guest": of(limits, "AWAKE_SECONDS", unit=60),
        "The club's name and password": of(hosting, "CLUB_NAME_CHARS", "PASSWORD_CHARS"),
        "A season's name": of(book, "SEASON_NAME_CHARS"),
        "Undoing a payment": of(limits, "UNDO_PAID_SECONDS", unit=24 * 3600),
        "Results and payments kept for somebody who is away": of(limits, "UNTOLD_EACH"),
        "A page of history": of(limits, "GAMES_A_PAGE", "MOVES_A_PAGE"),
        "A house rules file": [house_rules.MAX_BYTES / 1024, house_rules.MAX_PRESETS],
    }
    assert used >= set(filter(str.isupper, vars(limits)))


async def test_name_length(club, clock):
    assert await club.turned_away("n" * wire_limits.NAME_CELLS) is None
    assert await club.turned_away("m" * (wire_limits.NAME_CELLS + 1)) == "name_length"


async def test_chat_length_and_rate(club, clock):
    ana = await club.enter("Ana")
    await trio.sleep(3600)  # silence saves up no more than a burst
    assert await ana.refusal("chat", text="a" * (wire_limits.CHAT_CHARS + 1)) == "chat_length"
    for allowed in (limits.CHAT_BURST, limits.CHATS_A_SECOND):
        for _ in range(allowed):
            await ana.do("chat", text="a" * wire_limits.CHAT_CHARS)
        assert await ana.refusal("chat", text="a") == "chat_rate"
        await trio.sleep(1)


@pytest.mark.parametrize(
    ("type", "cost"), [("list_tables", 1), ("get_standings", limits.HEAVY_REQUEST_COST)]
)
async def test_a_flood_of_requests_is_slowed_and_never_refused(club, clock, type, cost):
    ana = await club.enter("Ana")
    for _ in range((limits.REQUEST_BURST + 2 * limits.REQUESTS_A_SECOND) // cost):
        await ana.do(type)
    assert trio.current_time() == pytest.approx(2)


async def test_moves_are_never_slowed_but_undos_run_out_for_the_turn(club, clock):
    peers = await club.game("Ana", "Beto")
    mover = to_move(peers)
    for _ in range(limits.UNDOS_A_TURN):
        await mover.do("draw", source="discard")
        await mover.do("undo")
    await mover.do("draw", source="discard")
    assert (await mover.refusal("undo"), trio.current_time()) == ("too_many_undos", 0)
    await mover.do("discard", card=min(mover.state["hand"]))
    await to_move(peers).do("draw", source="discard")
    await to_move(peers).do("undo")


async def test_tables(club, clock):
    hosts = [await club.table(f"P{number}") for number in range(limits.TABLES)]
    late = await club.enter("Late")
    assert await late.refusal("create") == "too_many_tables"
    assert len((await late.fetch("list_tables"))["tables"]) == limits.TABLES
    await hosts[0][0].do("leave")
    await late.do("create")


async def test_watchers(club, clock):
    (ana,) = await club.table("Ana")
    for number in range(limits.WATCHERS):
        await club.watcher(f"W{number}", ana)
    late = await club.enter("Late")
    assert await late.refusal("watch", table=1) == "too_many_watchers"
    await late.do("join", table=1)


async def test_a_recap_holds_only_the_latest_events(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "RECAP_EVENTS", 2)
    mover = to_move(await club.game("Ana", "Beto"))
    await mover.do("draw", source="discard")
    await mover.do("undo")
    recap = (await club.come_back(mover)).last("recap")
    assert [event["kind"] for event in recap["events"]] == ["took", "undid"]
