"""Keeping the score of real cards from the terminal, and the Club page."""

from base64 import b64encode

from msgspec.structs import replace

from loba_common import PRESETS
from loba_common.scorepad import Written, WrittenHand
from loba_protocol.book import ExportPart, GetClub, GetExport, GetResult, RunSeason
from loba_protocol.club import GetPlayer, Standings
from loba_protocol.lobby import Tables
from loba_protocol.scorepads import ConfirmResult, EndPad, OpenPad, PadClosed, PadInfo, WriteHand
from tests.support import book_samples
from tests.support.display import in_asyncio
from tests.support.scenes import organize
from tests.support.stage import NAMES, Stage, position


def pad(*hands, keeper="Ana", version=1):
    written = Written(PRESETS["argentina"], 4, hands)
    return PadInfo(7, version, "argentina", NAMES[:4], written, keeper)


def sent(stage, kind):
    return [request for request in stage.requests if isinstance(request, kind)]


@in_asyncio
async def test_players_are_chosen_or_typed_and_two_of_one_name_are_told_apart():
    async with Stage(None) as stage:
        await stage.hear(Tables((), ("Ana", "Beto")))
        stage.client.do("scorepad")
        await stage.press("enter")
        assert "2 to 5" in stage.status
        await stage.press("down enter")
        await stage.type("beto, Ana,Ana\r")
        assert "Ana is there twice" in stage.status
        await stage.type(" P\r")
        await stage.press("up enter right enter")
        (request,) = sent(stage, OpenPad)
        assert (request.players, request.preset) == (("Beto", "Ana", "Ana P"), "argentina")


@in_asyncio
async def test_a_key_pressed_as_soon_as_a_new_pad_shows_is_not_lost():
    async with Stage(None) as stage:
        stage.client.do("scorepad")
        await stage.press("down enter")
        await stage.type("Ana, Beto, Caro, Dani\r")
        stage.lagging = True
        await stage.press("up enter right enter")
        await stage.until(lambda: sent(stage, OpenPad))
        await stage.hear(pad())
        await stage.press("2")
        await stage.until("Points of hand 1")
        await stage.catch_up()
        assert "Points of hand 1" in stage.text


@in_asyncio
async def test_a_hand_of_four_takes_ten_keys_and_no_player_is_skipped():
    async with Stage(None) as stage:
        await stage.hear(pad())
        await stage.press("2 enter")
        assert "Give Ana's points" in stage.status
        await stage.press("1 2 enter 3 0 enter 4 5 enter")
        assert sent(stage, WriteHand) == [WriteHand(7, 1, 1, WrittenHand((12, 0, 30, 45), 1))]


@in_asyncio
async def test_cards_are_added_up_and_a_refusal_keeps_what_was_typed():
    async with Stage(None) as stage:
        await stage.hear(pad())
        await stage.press("1 1 0 + + 5 + 9")
        await stage.type("\x7f")
        await stage.press("7 enter 0 enter")
        stage.lagging = True
        await stage.press("3 enter enter")
        assert [each.hand.points for each in sent(stage, WriteHand)] == [(0, 22, 0, 3)]
        await stage.refuse_last("storage")
        assert "10+5+7 = 22" in stage.text


@in_asyncio
async def test_a_correction_that_puts_somebody_over_the_limit_asks_about_their_reentry():
    hands = WrittenHand((0, 20, 30, 40), 0), WrittenHand((5, 5, 0, 5), 2)
    async with Stage(None) as stage:
        await stage.hear(pad(*hands))
        await stage.press("c down down enter down 1 2 0 enter")
        assert "played on: Beto" in stage.status
        await stage.press("down enter")
        assert sent(stage, WriteHand)[0].hand == WrittenHand((0, 120, 30, 40), 0)


@in_asyncio
async def test_a_correction_that_cannot_have_been_says_why():
    hands = WrittenHand((0, 120, 30, 40), 0), WrittenHand((5, None, 0, 5), 2)
    async with Stage(None) as stage:
        await stage.hear(pad(*hands))
        await stage.press("c down down enter down 1 2 enter")
        assert "Beto would still be playing in hand 2" in stage.status
        assert sent(stage, WriteHand) == []


@in_asyncio
async def test_reentering_and_finishing_are_asked_about():
    async with Stage(None) as stage:
        await stage.hear(pad(WrittenHand((0, 120, 30, 40), 0)))
        assert "Beto may re-enter on 40." in stage.text
        await stage.press("y enter y down enter")
        assert [each.hand.came_in for each in sent(stage, WriteHand)] == [(1,)]
        await stage.hear(pad(WrittenHand((0, 120, 130, 140), 0), version=2))
        await stage.press("f enter f down enter")
        assert sent(stage, EndPad) == [EndPad(7, 2)]


@in_asyncio
async def test_a_follower_sees_each_hand_and_then_the_result():
    async with Stage(None) as stage:
        stage.answers[GetResult] = book_samples.result(NAMES, written=True, unconfirmed=("Ana",))
        await stage.hear(pad(keeper="Beto"))
        assert "Table 7: real cards" in stage.text
        await stage.press("enter 1 0")
        await stage.hear(pad(WrittenHand((0, 27, 30, 40), 0), keeper="Beto"))
        assert "+27  27" in stage.text
        await stage.hear(PadClosed(7, 1234))
        await stage.catch_up()
        await stage.press("=")
        assert sent(stage, ConfirmResult | WriteHand) == [ConfirmResult(1234)]


@in_asyncio
async def test_neither_a_passed_scorepad_nor_a_result_to_confirm_interrupts_a_game():
    async with Stage(position("2c 3d")) as stage:
        waiting = book_samples.row(NAMES, written=True, unconfirmed=("Ana",))
        await stage.hear(pad(), Standings((), (), (), to_confirm=(waiting,)))
        assert stage.client.dialog is None
        assert "confirm" not in stage.client.actions()


@in_asyncio
async def test_the_club_page_turns_by_tabs_and_pages_and_leads_to_a_person():
    async with Stage(None) as stage:
        stage.answers[GetClub] = book_samples.leaders(NAMES)
        await stage.press("s")
        for key in ("n", "down", "enter", "right"):
            await stage.press(key)
        assert sent(stage, GetClub | GetPlayer) == [
            GetClub("season"),
            GetClub("season", start=25),
            GetPlayer("Beto"),
            GetClub("season", part="games"),
        ]


@in_asyncio
async def test_a_shared_page_and_the_download_are_saved_and_overwrite_nothing(home):
    async with Stage(None) as stage:
        club = book_samples.leaders(("<b>Ana", *NAMES[1:]))
        stage.answers[GetClub] = replace(club, period=replace(club.period, current=True))
        await organize(stage)
        for key in ("s", "x", "x", "z"):
            await stage.press(key)
        await stage.press("down down enter")
        for start, part in ((0, b"ab"), (2, b"c")):
            await stage.hear(ExportPart(start, 3, b64encode(part).decode()))
        assert sent(stage, GetExport) == [GetExport(0), GetExport(2)]
        zipped, *pages = sorted((home / "Downloads").iterdir())
        assert [page.name for page in pages] == ["loba-season-2-2.html", "loba-season-2.html"]
        assert zipped.read_bytes() == b"abc"
        assert "1. &lt;b&gt;Ana" in pages[0].read_text(encoding="utf-8")
        await stage.press("z")
        await stage.press("up enter down enter")
        assert sent(stage, RunSeason) == [RunSeason("close")]
