"""What the table shows at each size, and that it keeps still."""

import re

import pytest
import segno
from msgspec.structs import replace

from loba_client.tui.screens.melds import spellings
from loba_common import Discard, Draw, LayOff, PutDown, view_of
from loba_common.melds import Meld
from loba_common.state import SheetRow
from loba_protocol.features import FEATURES
from loba_protocol.lobby import Chat
from loba_protocol.people import AnswerClaim, Claim, Claims
from loba_protocol.tables import Recap
from tests.support.display import in_asyncio, skip
from tests.support.scenes import SCENES
from tests.support.stage import WELCOME, Stage, cards, position, table_for

SIZES = [(80, 24), (100, 30), (120, 30), (160, 45)]


def letters(stage):
    found = (re.finditer(r"(?<=[ │•▶])[a-o](?= [│\d★JQKA])", line) for line in stage.lines[:-4])
    return {each[0]: (each.start(), y) for y, row in enumerate(found) for each in row}


@pytest.mark.parametrize("seats", [2, 5])
@pytest.mark.parametrize(("columns", "rows"), SIZES)
@in_asyncio
async def test_no_meld_moves_when_another_grows_or_comes(columns, rows, seats):
    hand = "5h 6h 7h 8h 9h 10h Js Jc Jd 3c"
    game = position(hand, melds=["2h 3h 4h", "Ks Kh Kc"], seats=seats, phase="play")
    async with Stage(game, columns=columns, rows=rows) as stage:
        before = letters(stage)
        await stage.other_plays(0, PutDown(cards("Js Jc Jd")))
        with_three = letters(stage)
        assert set(before) == {"a", "b"}
        assert before.items() < with_three.items()
        assert with_three["c"][1] == before["a"][1] != before["b"][1]  # by their owners
        for card in cards(hand)[:6]:
            await stage.other_plays(0, LayOff(0, card))
            assert letters(stage) == with_three
        assert stage.cut_off == []


@pytest.mark.parametrize(
    ("meld", "shorter"),
    [
        ("10s 10h 10c 10c", ["10 ♠♥♣♣"]),
        ("2d 3d 4d joker 6d 7d", ["2 3 4 ★ 6 7♦", "2…4 ★ 6 7♦", "2…4★6 7♦"]),
    ],
)
def test_a_melds_shorthand_loses_no_card(meld, shorter):
    spelt = ["".join(p.text for p in each) for each in spellings(Meld(0, "escalera", cards(meld)))]
    assert spelt[1:] == shorter


@in_asyncio
async def test_talk_never_pushes_the_moves_out_of_sight():
    async with Stage(position("6s 7s 8s", turn=1)) as stage:
        await stage.other_plays(1, Draw("stock"))
        await stage.other_plays(1, Discard("2c"))
        await stage.hear(*(Chat("Beto", f"line {n}.") for n in range(50)))
        assert "Beto drew, threw 2♣" in stage.text
        assert "line 49." in stage.text


@pytest.mark.parametrize("shown", [True, False])
@in_asyncio
async def test_what_was_taken_and_thrown_is_shown_unless_the_table_hides_it(shown):
    game = position("6s 7s 8s 9d", turn=1)
    async with Stage(game, table=table_for(game, memory_aids=shown)) as stage:
        await stage.other_plays(1, Draw("discard"))
        await stage.other_plays(1, Discard("Kd"))
        await stage.press("s 1 x")
        assert bool(re.search(r"Beto   +took K♦", stage.text)) == shown
        assert ("before it: K♦" in stage.text) == shown


@in_asyncio
async def test_the_sheet_is_beside_the_table_once_it_fits_and_strikes_a_reentry_out():
    sheet = (SheetRow((13, 0), (13, 0)), SheetRow((95, 9), (108, 9)))
    game = position("6s 7s 8s", scores=(9, 9), hand_no=3)
    async with Stage(game) as stage:
        await stage.hear(Recap(3, (), sheet, (1, None)), view_of(replace(game, seq=2), 0))
        assert "Score sheet" not in stage.text
        await stage.resize(100, 30)
        rows = [line[68:].strip(" │").split() for line in stage.lines[2:6]]
        assert rows == [
            ["you", "Beto"],
            ["1", "+13", "13", "•0", "0"],
            ["2", "+95", "108", "+9", "9"],
            ["→9"],
        ]
        assert stage.screen.buffer[4][stage.lines[4].index("108")].strikethrough


@in_asyncio
async def test_a_replay_runs_by_itself_jumps_and_follows_a_player():
    async with Stage() as stage:
        await SCENES["replay"](stage)
        replay = stage.client.dialog
        await stage.press("9 enter")
        assert "This game has hands 1 to" in stage.status
        await stage.press("esc 1 enter enter")
        assert (replay.at, replay.running) == (0, True)
        assert ["▒▒" in line for line in stage.lines[-9:-4]] == [False, True, True, True, True]
        skip(1)
        await stage.until("Step 2 of")
        await stage.press("right")
        assert not replay.running
        replay.step(30)
        told = [w for entry in replay.story(30) for w in entry.words.data.get("steps", ())]
        assert {w.data["name"] for w in told if w.key == "they.drew_card"} == {replay.names[0]}


@in_asyncio
async def test_an_invitation_draws_its_qr_code_square_for_square():
    async with Stage(columns=79) as stage:
        stage.session.friends_address = "192.168.100.200:17777"
        await stage.hear(replace(WELCOME, features=FEATURES))
        await stage.press("i")
        code = segno.make_qr("http://192.168.100.200:17777/", error="l")
        rows = tuple(tuple(not dark for dark in row) for row in code.matrix_iter(border=2))
        drawn = [
            tuple(char in halves for char in line[2 : 2 + len(rows)])
            for line in stage.lines[2:]
            for halves in ("▀█", "▄█")
        ]
        assert (tuple(drawn[: len(rows)]), stage.cut_off) == (rows, [])


@in_asyncio
async def test_a_claim_on_a_seat_names_the_one_key_that_allows_it():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.hear(Claims((Claim("Beto 2", "Beto", table=1),)))
        assert "Press = for yes" in stage.status
        await stage.press("=")
        assert stage.requests[-1] == AnswerClaim("Beto 2", True, "Beto")


@in_asyncio
async def test_long_advice_pushes_nothing_about():
    async with Stage(position("6s 7s 8s", melds=["2h 3h 4h"])) as stage:
        before = [line[:50] for line in stage.lines[:-4]]
        stage.client.advice = " ".join(f"Reason{n} is worth a thought or two." for n in range(9))
        await stage.redrawn()
        assert [line[:50] for line in stage.lines[:-4]] == before
        assert all(f"Reason{n}" in stage.text for n in range(9))
