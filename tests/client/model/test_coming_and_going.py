"""What a player is told and offered as people come and go."""

from msgspec.structs import replace

from loba_client.texts import Texts
from loba_common import AddSeat, Rules, apply, view_of
from loba_protocol.basics import Notice
from loba_protocol.features import FEATURES
from loba_protocol.lobby import Chat
from loba_protocol.tables import Left, Proposal, RemoveWatcher, Vote
from tests.support.display import in_asyncio
from tests.support.positions import gone_out
from tests.support.stage import WELCOME, Stage, position, table_for

TODAYS = replace(WELCOME, features=FEATURES, table=1)
HAND = "4s 4h 9d Kc"


def log(stage):
    return [Texts("en")(entry.words) for entry in stage.session.log]


def with_player(table, seat, **changes):
    players = list(table.players)
    players[seat] = replace(players[seat], **changes)
    return replace(table, players=tuple(players))


@in_asyncio
async def test_a_removal_is_not_leaving_and_no_bot_plays_for_one_who_is_out():
    async with Stage(position(HAND, seats=4, out=(False, False, True, False))) as stage:
        table = replace(with_player(stage.table, 1, bot=True), removed=("Beto",))
        await stage.hear(table, table := with_player(table, 2, bot=True))
        await stage.hear(table := with_player(table, 3, bot=True))
        await stage.hear(with_player(table, 3, bot=False, name="Eva"))
        assert log(stage) == [
            "Beto was removed from the table",
            "Caro left",
            "Dani left; a bot plays on",
            "Eva takes over Dani's seat",
        ]


@in_asyncio
async def test_a_player_who_is_out_is_not_told_that_a_bot_takes_their_seat():
    async with Stage(position("", seats=3, turn=1, out=(True, False, False))) as stage:
        await stage.hear(TODAYS)
        await stage.type("q")
        assert "told the result" in stage.text and "a bot takes" not in stage.text


@in_asyncio
async def test_the_log_stays_with_its_table():
    async with Stage(position(HAND)) as stage:
        await stage.hear(Chat("Beto", "hola"), Left("left"))
        assert log(stage) == ["You left the table."]
        await stage.hear(Chat("Caro", "anyone?"), replace(stage.table, table=2))
        assert log(stage) == []


@in_asyncio
async def test_the_scores_stay_up_while_a_seat_is_added():
    game = gone_out("Kc", rules=Rules(stake=5))
    async with Stage(game) as stage:
        game = apply(game, 0, AddSeat())
        await stage.hear(table_for(game))
        assert "End of hand 1" in stage.text
        await stage.hear(view_of(game, 0))
        assert log(stage)[-1] == "Caro joins the game, on 10" and "pot 15" in stage.text


@in_asyncio
async def test_removing_a_watcher_takes_a_confirmation():
    game = position(HAND)
    async with Stage(game, table=table_for(game, watchers=("Eva",))) as stage:
        await stage.hear(TODAYS)
        await stage.type("m")
        stage.client.choose(menu := stage.client.dialog, menu.items()[-1])
        assert RemoveWatcher("Eva") not in stage.requests
        stage.client.choose(menu := stage.client.dialog, menu.items()[-1])
        assert stage.requests[-1] == RemoveWatcher("Eva")


@in_asyncio
async def test_a_mute_hides_what_was_said_and_what_will_be_and_is_remembered():
    async with Stage(position(HAND)) as stage:
        await stage.hear(Chat("Beto", "boo"), Chat("Caro", "hola"))
        stage.client.do("mute")
        menu = stage.client.dialog
        stage.client.choose(menu, next(item for item in menu.items() if item.name == "Beto"))
        await stage.hear(Chat("Beto", "boo again"))
        assert (log(stage), stage.client.settings.now.muted) == (["hola"], ("Beto",))


@in_asyncio
async def test_a_proposal_is_answered_by_one_key_and_hides_no_announcement():
    async with Stage(position(HAND)) as stage:
        await stage.hear(replace(stage.table, proposal=Proposal("keep", "Beto", ("Ana",))))
        assert "Beto proposes to keep" in stage.status
        await stage.hear(Notice("announcement", {"text": "Pizza"}), Notice("later"))
        assert "The organizer says: Pizza" in stage.status and "Your turn" in stage.status
        await stage.type("=")
        assert stage.requests[-1] == Vote("keep", agree=True)


@in_asyncio
async def test_an_earlier_refusal_hides_neither_a_question_nor_an_announcement():
    async with Stage(position(HAND)) as stage:
        proposal = replace(stage.table, proposal=Proposal("keep", "Beto", ("Ana",)))
        pizza = Notice("announcement", {"text": "Pizza"})
        for message, words in ((proposal, "Beto proposes to keep"), (pizza, "Pizza")):
            await stage.type("x")
            assert stage.client.notice
            await stage.hear(message)
            assert words in stage.status


@in_asyncio
async def test_a_latecomer_is_told_that_the_hand_in_play_is_not_in_the_totals_yet():
    for game, told in ((position(HAND), True), (gone_out("Kc"), False)):
        async with Stage(None) as stage:
            await stage.hear(TODAYS, replace(table_for(game), you=None), view_of(game, None))
            stage.client.do("sit")
            assert ("do not count this hand" in Texts("en")(stage.client.dialog.about)) == told
