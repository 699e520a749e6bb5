"""The big screen looks on, and nobody sees it."""

from loba_server import limits
from tests.support.club import play


async def test_a_screen_is_in_no_list_and_takes_no_place(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "WATCHERS", 0)
    ana, _ = await club.game("Ana", "Beto")
    caro = await club.enter("Caro")
    await caro.do("list_tables", follow=True)
    heard = len(ana.heard), len(caro.heard)
    first, second = [await club.enter("Ana", screen=True) for _ in range(2)]
    await first.do("watch", table=1)
    await first.do("leave")
    await first.do("watch", table=1)
    assert (await second.fetch("list_tables"))["people"] == ["Caro"]
    second.drop()
    assert (first.state["hand"], first.table["watchers"], first.hung_up) == ([], [], False)
    assert ((len(ana.heard), len(caro.heard)), club.rows("people")) == (heard, 3)
    await ana.do("chat", text="between us")
    assert first.all("chat") == []
    assert await club.turned_away("", token=first.token) == "bad_token"


async def test_a_screen_needs_the_password_and_can_only_look(club, clock):
    await club.restart(password="mate")
    assert await club.turned_away("", screen=True) == "password_needed"
    screen = await club.enter("", screen=True, password="mate")
    await screen.do("get_standings")
    for type in ("create", "join", "chat", "get_move_code", "list_games", "answer_claim"):
        reason = await screen.refusal(type, table=1, text="hola", name="Ana", accept=True)
        assert reason == "only_a_screen"


async def test_it_follows_every_tables_totals_while_it_watches_one(club, clock):
    await club.table("Caro")
    peers = await club.game("Ana", "Beto", rules={"number_cards": "face"})
    screen = await club.enter("", screen=True)
    await screen.do("list_tables", follow=True)
    await screen.do("watch", table=1)
    await play(peers, until=lambda state: state["hand_no"] == 2)
    rows = [(f["row"]["hand_no"], f["row"]["totals"]) for f in screen.all("table_listed")]
    assert rows == [(1, peers[0].state["scores"]), (2, peers[0].state["scores"])]


async def test_there_are_only_so_many_screens(club, clock):
    screens = [await club.enter("", screen=True) for _ in range(limits.SCREENS)]
    assert await club.turned_away("", screen=True) == "too_many_screens"
    screens[0].drop()
    await club.enter("", screen=True)


async def test_a_screen_that_has_left_hears_no_more_of_the_table(club, clock):
    peers, screen = await club.game("Ana", "Beto"), await club.enter("", screen=True)
    await screen.do("watch", table=1)
    await screen.do("leave")
    await play(peers, until=lambda state: state["seq"] == 3)
    assert screen.state["seq"] == 1
