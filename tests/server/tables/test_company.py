"""Emblems, reactions, and asking for a rematch."""

from tests.support.club import ONE_HAND, play


async def test_an_emblem_is_the_persons_and_outlasts_a_restart(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    await beto.do("set_emblem", emblem="mate")
    assert await beto.refusal("set_emblem", emblem="<svg>") == "bad_field"
    assert [player["emblem"] for player in ana.table["players"]] == ["", "mate"]
    await club.restart()
    assert (await club.come_back(ana)).table["players"][1]["emblem"] == "mate"


async def test_a_reaction_is_chat_that_cannot_carry_other_words(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    await ana.do("chat", text="something else", reaction="nice")
    assert (beto.last("chat")["text"], beto.last("chat")["reaction"]) == ("Well played!", "nice")
    assert await ana.refusal("chat", text="x", reaction="rude") == "bad_field"


async def test_any_player_can_ask_for_a_rematch_until_it_is_called(club, clock):
    ana, beto = peers = await club.game("Ana", "Beto", rules=ONE_HAND)
    assert await beto.refusal("ask_rematch") == "not_finished"
    await play(peers)
    for _ in range(2):
        await beto.do("ask_rematch")
    assert ana.table["want_rematch"] == ["Beto"]
    await ana.do("rematch")
    assert beto.table["want_rematch"] == []
