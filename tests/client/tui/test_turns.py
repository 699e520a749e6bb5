"""Playing a turn, by keys and by mouse."""

import pytest

from loba_common import Discard, Draw, LayOff, PutDown, view_of
from loba_common.advice import Advice, Fact
from loba_protocol.tables import AskHint, Hint
from tests.support.display import in_asyncio
from tests.support.stage import Stage, cards, position, table_for

# As the hand is ordered on the screen.
HAND = "6s 7s 8s 2h 8h Jc 3d 9d Ad"
STOCK = Draw("stock")


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ("s 4 x", [STOCK, Discard("2h")]),
        ("ы 4 ч", [STOCK, Discard("2h")]),
        ("S 4 X", [STOCK, Discard("2h")]),
        ("space right space x", [STOCK, Discard("6s")]),
        ("d 0 x", [Draw("discard"), Discard("Kd")]),
        ("s tab enter 1 x", [STOCK, PutDown(cards("6s 7s 8s")), Discard("2h")]),
        ("s 3 1 2 enter 1 x", [STOCK, PutDown(cards("6s 7s 8s")), Discard("2h")]),
    ],
)
@in_asyncio
async def test_these_keys_are_a_whole_turn(keys, moves):
    async with Stage(position(HAND)) as stage:
        await stage.press(keys)
        assert stage.moves == moves
        assert stage.status == "Beto is playing."


@pytest.mark.parametrize(("presses", "plays"), [(3, "s 4 x"), (5, "s tab enter 4 x")])
@in_asyncio
async def test_a_turn_takes_three_keys_or_five_with_a_meld(presses, plays):
    async with Stage(position(HAND)) as stage:
        keys, pressed = plays.split(), 0
        while stage.game.turn == 0:
            await stage.press(keys[pressed])
            pressed += 1
        assert (pressed, len(stage.game.melds)) == (presses, presses == 5)


@in_asyncio
async def test_keys_typed_through_lag_wait_for_the_draw_and_draw_once():
    async with Stage(position(HAND)) as stage:
        stage.lagging = True
        await stage.press("s 0 x")
        assert stage.moves == [STOCK]
        await stage.catch_up()
        assert stage.moves == [STOCK, Discard("2c")]


@in_asyncio
async def test_a_refused_meld_keeps_the_choice_and_the_discard_is_the_card_shown():
    async with Stage(position(HAND)) as stage:
        await stage.press("s 3 5 6 enter")
        assert "8♠ 8♥ J♣ share neither a rank" in stage.status
        assert stage.raised == ["8♠", "8♥", "J♣"]
        await stage.press("x")
        assert "exactly one card" in stage.status
        await stage.press("3 6")
        assert stage.raised == ["8♥"]
        await stage.press("x")
        assert stage.moves == [STOCK, Discard("8h")]


@pytest.mark.parametrize(
    ("hand", "keys", "why"),
    [
        ("4s 4s 4h 9d", "s 1 2 3 enter", "three different suits; 4♠ 4♠ 4♥ has only 2"),
        ("4s 4h joker", "s 1 2 3 enter", "A pierna never takes a joker"),
        ("2d 3d Ad", "s 1 2 3 enter", "nothing is below the 2"),
        ("2d 3d 5d", "s 1 2 3 enter", "2♦ 3♦ 5♦ does not"),
        ("9d joker", "s 2 x", "A joker can be discarded only"),
        ("9d 2s", "1 x", "Draw a card first"),
        ("9d 2s", "s u", "A draw from the stock is final"),
        ("9d 2s", "s enter", "Choose cards first"),
    ],
)
@in_asyncio
async def test_a_refusal_says_why_about_these_cards(hand, keys, why):
    async with Stage(position(hand)) as stage:
        await stage.press(keys)
        assert why in stage.status
        assert set(stage.moves) <= {STOCK}


@in_asyncio
async def test_enter_never_discards():
    async with Stage(position(HAND)) as stage:
        await stage.press("s 4 enter enter")
        assert "To discard it, press x" in stage.status
        assert stage.moves == [STOCK]


@pytest.mark.parametrize("keys", ["s 2 enter 1 enter", "s 1 2 enter"])
@in_asyncio
async def test_the_four_and_then_the_three_go_on_five_six_seven(keys):
    async with Stage(position("3h 4h Kc", melds=["5h 6h 7h"])) as stage:
        await stage.press(keys)
        assert stage.game.melds[0].cards == cards("3h 4h 5h 6h 7h")
        assert "│3♥│4♥│5♥│6♥│7♥│" in stage.text


@pytest.mark.parametrize("wanted", ["★ 5♥ 6♥ 7♥", "5♥ 6♥ 7♥ ★"])
@in_asyncio
async def test_a_joker_goes_on_the_end_that_the_player_chose(wanted):
    async with Stage(position("Kc joker", melds=["5h 6h 7h"])) as stage:
        await stage.press("s 2 enter")
        assert stage.moves == [STOCK]
        await stage.click(f"gives {wanted}")
        assert f"a {wanted}" in " ".join(stage.text.replace("│", " ").split())


@in_asyncio
async def test_a_discard_that_must_be_melded_joins_the_selection():
    async with Stage(position("Ks Kh 2d 5d", preset="argentina")) as stage:
        await stage.press("d")
        assert (stage.raised, stage.moves) == (["K♦"], [])
        await stage.press("1 2 enter")
        assert [(sorted(move.cards), move.take) for move in stage.moves] == [
            (["Kd", "Kh", "Ks"], True)
        ]


@in_asyncio
async def test_melds_that_the_chosen_card_fits_light_up_and_a_click_picks_one():
    game = position("8h Kc", melds=["5h 6h 7h", "2s 2h 2d", "8s 8c 8d"])
    async with Stage(game) as stage:
        await stage.click("Stock")
        await stage.click("8♥")
        assert [f"▶{letter} " in stage.text for letter in "abc"] == [True, False, True]
        await stage.click("8♣")
        await stage.click("K♣")
        await stage.click("Discard", slice(2, 5))
        assert stage.moves == [STOCK, LayOff(2, "8h"), Discard("Kc")]


@in_asyncio
async def test_the_hand_keeps_its_order_through_draw_undo_and_reconnect():
    async with Stage(position(HAND, turn=1)) as stage:

        def hand():
            return " ".join(stage.client.place.selection.hand.cards)

        await stage.press("4 < < esc")
        assert hand() == "6s 2h 7s 8s 8h Jc 3d 9d Ad"
        await stage.other_plays(1, STOCK)
        await stage.other_plays(1, Discard("2c"))
        await stage.press("d tab enter u 2")
        stage.session.disconnected("lost")
        stage.session.connected(stage)
        await stage.hear(stage.table, view_of(stage.game, 0))
        assert hand() == "6s 2h 7s 8s 8h Jc 3d 9d Ad 2c"
        assert stage.raised == ["2♥"]


@in_asyncio
async def test_opponents_moves_are_told_and_marked():
    game = position(HAND, melds=["5h 6h 7h", "2s 2h 2d"], turn=1, up="Kd")
    theirs = cards("Ks Kh 4h 9c 10c")
    async with Stage(
        position(HAND, melds=["5h 6h 7h", "2s 2h 2d"], turn=1, hands=(game.hands[0], theirs))
    ) as stage:
        for move in (Draw("discard"), PutDown(cards("Ks Kh Kd")), LayOff(0, "4h"), Discard("9c")):
            await stage.other_plays(1, move)
        moves = " ".join(word for line in stage.lines for word in line[51:-1].split())
        assert "Beto took K♦, melded K♠ K♥ K♦, laid 4♥ on a, threw 9♣" in moves
        assert [f"•{letter} " in stage.text for letter in "abc"] == [True, False, True]
        assert "Discard │ 9 │•" in stage.text


@in_asyncio
async def test_a_hint_chooses_its_cards_and_says_why():
    async with Stage(position(HAND)) as stage:
        await stage.press("s h")
        assert stage.requests[-1] == AskHint()
        advice = Advice(Discard("Jc"), (Fact("costs", "Jc", n=10),), turn=(Discard("Jc"),))
        await stage.hear(Hint(stage.game.seq - 1, advice))
        assert stage.raised == []
        await stage.hear(Hint(stage.game.seq, advice))
        assert stage.status == "Hint: throw J♣ (press x). J♣ would cost you 10."
        assert stage.raised == ["J♣"]


@in_asyncio
async def test_a_hint_shows_its_whole_turn_on_the_cards_and_leads_through_it():
    game = position("Ks Kh 8h 2c 3d", melds=["5h 6h 7h"])
    turn = Draw("discard"), PutDown(cards("Ks Kh Kd")), LayOff(0, "8h", "high"), Discard("2c")
    async with Stage(game) as stage:
        await stage.hear(Hint(game.seq, Advice(turn[0], turn=turn)))
        assert "take K♦ (press d), meld K♠ K♥ K♦, lay 8♥ on 5♥ 6♥ 7♥, throw 2♣." in stage.status
        assert [stage.text.count(mark) for mark in ("meld╯", "→a", "throw", "▶a")] == [2, 1, 2, 1]
        for key in ("d", "enter", "enter"):
            await stage.press(key)
            assert stage.status.startswith("Then: ")
        assert stage.status == "Then: throw 2♣ (press x)."
        await stage.press("x")
        assert stage.moves == list(turn)


@in_asyncio
async def test_a_hint_that_is_not_followed_is_dropped():
    game, turn = position("Ks Kh 8h 2c 3d"), (Draw("discard"), Discard("2c"))
    async with Stage(game) as stage:
        await stage.hear(Hint(game.seq, Advice(turn[0], turn=turn)))
        await stage.press("s")
        assert "throw" not in stage.text and stage.raised == []


@pytest.mark.parametrize("hints", [True, False])
@in_asyncio
async def test_everyone_sees_whether_hints_are_allowed(hints):
    game = position(HAND)
    async with Stage(game, table=table_for(game, hints=hints)) as stage:
        assert ("hints on" in stage.lines[0], "h hint" in stage.key_bar) == (hints, hints)


@pytest.mark.parametrize(("key", "left"), [("1", "Kc 9d"), ("3", "9d Kc")])
@in_asyncio
async def test_of_two_twins_the_chosen_one_goes(key, left):
    async with Stage(position("Kc 9d 9d", phase="play")) as stage:
        await stage.press(f"2 < esc {key} x")
        assert stage.client.place.selection.hand.cards == cards(left)
