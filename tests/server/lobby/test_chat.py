"""A table's recent chat, and limits on chat that a new hello does not reset."""

import pytest
import trio

from loba_server import limits


async def test_whoever_returns_is_told_the_tables_last_lines(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    beto.drop()
    await (await club.enter("Caro")).do("chat", text="in the lobby")
    for number in range(limits.CHAT_HISTORY_LINES + 2):
        await ana.do("chat", text=str(number))
        await trio.sleep(1)
    back = await club.enter("Beto", token=beto.token)
    assert back.last("chat_history")["lines"] == ana.all("chat")[2:]


async def test_ids_rise_across_a_restart(club, clock):
    ids = []
    for _ in range(2):
        ana = await club.enter("Ana")
        ids += [(await ana.fetch("chat", text="hola"))["id"] for _ in range(3)]
        await club.restart()
    assert ids == sorted(set(ids))


@pytest.mark.parametrize("again", ["token", "name", "another name"])
async def test_saying_hello_again_resets_no_limit(club, clock, again):
    said, token = 0, None
    for visit in range(20):
        name = f"Eva {visit + 20}" if again == "another name" else "Eva"
        eva = await club.enter(name, "192.0.2.1", token=token)
        said += [await eva.refusal("chat", text="!") for _ in range(limits.CHAT_BURST)].count(None)
        eva.drop()
        token = eva.token if again == "token" else None
    burst, rate = limits.CHAT_BURST, limits.CHATS_A_SECOND
    if again != "token":  # each visit is then a new person
        burst, rate = limits.ADDRESS_CHAT_BURST, limits.ADDRESS_CHATS_A_SECOND
    assert burst <= said <= burst + rate * trio.current_time() < 20 * limits.CHAT_BURST
