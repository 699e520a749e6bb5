"""Among people in the terminal: the last round, reactions, emblems and rematches."""

import pytest
from msgspec.structs import replace

from loba_client.model.menus import menu_of
from loba_client.texts import Phrase
from loba_client.web.template_data import TemplateData
from loba_common import Discard, Draw
from loba_protocol.lobby import Chat, Say
from loba_protocol.people import Profile
from loba_protocol.tables import AskRematch, Player, Rematch, Start
from tests.support.display import in_asyncio, skip
from tests.support.stage import WELCOME, Stage, cards, position, table_for

HAND = "6s 7s 8s 2h 8h Jc 3d 9d Ad"


def finished(**changes):
    game = position("9d", phase="play", options={"max_hands": 1}, scores=(0, 50))
    return Stage(game, table=table_for(game, **changes))


async def win(stage):
    await stage.press("x")
    await stage.hear(replace(stage.table, status="finished"))
    skip(1)
    await stage.until("b lobby")


@in_asyncio
async def test_the_whole_round_of_four_others_is_in_sight_and_a_last_card_is_noticed():
    game = position(HAND, seats=5, turn=1)
    async with Stage(replace(game, hands=(*game.hands[:4], cards("Ah")))) as stage:
        for seat in range(1, 5):
            await stage.other_plays(seat, Draw("stock"))
            await stage.other_plays(seat, Discard(min(stage.game.hands[seat])))
        assert all(f"{name} drew, threw" in stage.text for name in stage.session.names[1:])
        assert "last card!" in stage.text


@in_asyncio
async def test_a_reaction_and_an_emblem_show_at_the_seat():
    game = position(HAND)
    players = Player("Ana", False, True), Player("Beto", False, True, emblem="sun")
    async with Stage(game, table=table_for(game, players=players)) as stage:
        await stage.press("k 5")
        assert stage.requests[-1] == Say("Well played!", "nice")
        await stage.hear(Chat("Beto", "Oops!", 1, "oops"))
        [seat] = (line[:50] for line in stage.lines if "Beto ☼" in line)
        assert "» Oops!" in seat


@in_asyncio
async def test_a_line_that_a_lost_link_may_have_dropped_is_offered_again():
    async with Stage(position(HAND)) as stage:
        stage.lagging = True
        await stage.type("tche, dale\r\r")
        stage.session.disconnected(Phrase("link.lost"))
        await stage.press("t")
        assert stage.client.question.typed == "che, dale"


@in_asyncio
async def test_a_win_is_celebrated_over_few_keys_and_a_guest_can_ask_for_more():
    async with finished(host=1) as stage:
        await win(stage)
        assert "★ ♠ ♥" in stage.lines[1] and "You win" in stage.lines[1]
        assert len(stage.keyboard.key_bar()) <= 7
        await stage.press("r")
        assert stage.requests[-1] == AskRematch()
        await stage.hear(replace(stage.session.table, want_rematch=("Ana",)))
        assert "Ana wants a rematch" in stage.status


@in_asyncio
async def test_against_bots_a_rematch_deals_at_once():
    async with finished(
        players=(Player("Ana", False, True), Player("Tero·bot", True, True))
    ) as stage:
        await win(stage)
        await stage.press("r")
        assert stage.requests[-2:] == [Rematch(), Start()]


@pytest.mark.parametrize("over", [False, True])
@in_asyncio
async def test_even_the_organizers_menu_is_short_and_what_is_final_comes_last(over):
    async with finished() as stage:
        await stage.hear(replace(WELCOME, table=1, organizer=True), Profile("Ana"))
        if over:
            await win(stage)
        client = stage.client
        listed = TemplateData.in_the_menu(
            client.actions() | {"quit": client.actions()["quit"]._replace(open=False)}
        )
        items = menu_of(client, "main", Phrase("ask.title"), listed).items()
        assert len(items) <= 7 and (items[0].name, items[-1].name) == ("game", "leave")
        items[0].run()
        assert (client.dialog.items()[-1].name == "stop") != over
