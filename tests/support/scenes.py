"""Every screen, at its fullest. A scene leaves a stage showing one, and returns what is on it."""

import re
from functools import partial
from itertools import product

from msgspec.structs import replace

from loba_client.model.club.person import open_player
from loba_client.model.lobby.table_form import GROUPS
from loba_client.texts import Phrase, card_symbol
from loba_common import Discard, new_game, view_of
from loba_common.rules import PRESETS, Rules
from loba_common.shuffle import seed_from
from loba_common.state import SheetRow
from loba_protocol.book import Club, GetClub, GetResult, Period
from loba_protocol.club import (
    Debt,
    GetPlayer,
    PastGame,
    Standing,
    Standings,
)
from loba_protocol.features import FEATURES
from loba_protocol.lobby import TableRow, Tables
from loba_protocol.tables import Clock, Player
from tests.support import book_samples, people_samples, tournament_samples
from tests.support.stage import cards, played_out, position, table_for

LONG_NAMES = (
    "Wenceslao Méndez",
    "Александра Мирон",
    "山田太郎山田太郎",
    "Maximiliano Paz",
    "W" * 16,
)
TEN_CARDS = "10s 10s 10h 10h 10c 10c 10d 10d joker joker"
FIFTEEN_MELDS = [f"{run} 10{suit} J{suit}" for suit in "shcd" for run in (f"9{suit}", "joker")] + [
    f"{rank}s {rank}h {rank}c" for rank in ("10", "2", "3", "4", "5", "6", "7")
]
LONGEST_MELD = " ".join(f"{rank}h" for rank in [*range(2, 11), *"JQKA"])
WITH_THE_LONGEST = [*FIFTEEN_MELDS[:4], LONGEST_MELD, *FIFTEEN_MELDS[4:10]]
HIGH_STAKES = {"stake": 1_000_000, "limit": 1000, "max_hands": 100}
STANDINGS = tuple(Standing(name, 12, 10, 96, 500, -250) for name in LONG_NAMES)
_FAR = Rules(
    ace="both", end_joker="slides", joker_swap="yes", bonus="whole_hand", ending="first_out"
)
_SAVED = {f"{'W' * 15}{n}": LONG_NAMES[0] for n in range(6)}
MANY_PRESETS = {"presets": PRESETS | dict.fromkeys(_SAVED, _FAR), "saved": _SAVED}

SCENES = {}


def scene(function):
    SCENES[function.__name__] = function
    return function


def symbols(text):
    return " ".join(map(card_symbol, cards(text)))


async def sit(stage, game, **changes):
    stage.game = game
    table = table_for(game, LONG_NAMES, preset="argentina", **changes)
    players = list(table.players)
    players[1] = replace(players[1], connected=False)
    players[2] = replace(players[2], connected=False, stand_in=True)
    stage.table = replace(table, players=tuple(players))
    await stage.hear(stage.table, view_of(game, stage.table.you))


def full_table(melds, hand="6s 7s 8s 2h 8h Jc 3d 9d Qh", **state):
    """Three melds each, which is all that a hand can make."""
    state = {"scores": (999, -120, 0, 5, 760), "hand_no": 99} | state
    game = position(hand, melds=melds, seats=5, options=HIGH_STAKES, **state)
    owned = (replace(meld, owner=index // 3) for index, meld in enumerate(game.melds))
    return replace(game, melds=tuple(owned))


def sliding_or_swapping():
    options = {"joker_swap": "yes", "end_joker": "slides"}
    melds = ["4s 4h 4c", "5d 6d joker"]
    return position("7d 9d", melds=melds, seats=5, options=options, phase="play")


def melds_on(stage):
    """By letter, the characters of each meld's cards, however they are drawn."""
    canvas, found = stage.terminal.screen.canvas, {}
    for y, x in product(range(stage.screen.lines), range(stage.screen.columns)):
        char, click = stage.screen.buffer[y][x].data, canvas.click_at(x, y)
        if click.startswith("meld:") and re.match("[0-9JQKA♠♥♦♣★…]", char):
            found.setdefault(int(click[5:]), []).append(char)
    return found


def assert_melds_shown(melds, stage):
    shown = melds_on(stage)
    for index, meld in enumerate(melds):
        spelt = ["2…A♥"] if meld == LONGEST_MELD else []
        spelt.append(symbols(meld).replace(" ", ""))
        spelt.append(re.sub("♥(?=.)", "", spelt[-1]))
        assert sorted(shown[index]) in map(sorted, spelt), stage.text


async def end_a_hand(stage, **state):
    sheet = (SheetRow((100, -10, None, 5, 90), (900, -120, 0, 5, 760)),) * 40
    hand = cards(TEN_CARDS)[1:]
    hands = (hand, cards("2c"), hand, hand, hand)
    await sit(
        stage, full_table(FIFTEEN_MELDS, hands=hands, turn=1, phase="play", sheet=sheet, **state)
    )
    await stage.other_plays(1, Discard("2c"))
    await stage.look_at_the_scores()


def played_game():
    rules, secret, entropy = Rules(max_hands=1), "ab" * 32, ("",) * 5
    _, moves = played_out(new_game(rules, 5, seed_from(secret, entropy)))
    return PastGame(1, rules, LONG_NAMES, secret, entropy, 0, moves, False)


@scene
async def empty_lobby(stage):
    return [Phrase("lobby.none"), Phrase("lobby.empty")]


@scene
async def lobby(stage):
    rows = [
        TableRow(n, LONG_NAMES[:3], 5, "argentina", status)
        for n, status in enumerate(["playing", "waiting", "finished"] * 3, 101)
    ]
    stage.session.friends_address = "192.168.100.200:17777"
    await stage.hear(Tables(tuple(rows), LONG_NAMES), Standings(STANDINGS, STANDINGS, ()))
    return [LONG_NAMES[1], "192.168.100.200:17777", Phrase("lobby.join", n=102)]


@scene
async def standings(stage):
    debt = Debt(*LONG_NAMES[:2], 250)
    stage.answers[GetClub] = replace(
        club := book_samples.leaders(LONG_NAMES), leaders=club.leaders[:5]
    )
    await stage.hear(Standings(STANDINGS, STANDINGS, (debt,)))
    await stage.press("s")
    return ["13.0", Phrase("standings.debt", payer=debt.payer, payee=debt.payee, n=250)]


@scene
async def scorepad(stage):
    await stage.hear(book_samples.pad(LONG_NAMES))
    return ["+188", Phrase("pad.pot", n=6000), Phrase("pad.who_went_out"), Phrase("action.out_0")]


@scene
async def keypad(stage):
    await scorepad(stage)
    await stage.press("1 1 0 + 1 0 + 1 0 + 1 0 + 2 5")
    return ["= 65", Phrase("pad.whole_hand")]


@scene
async def a_written_result(stage):
    result = book_samples.result(LONG_NAMES, written=True, unconfirmed=LONG_NAMES[1:])
    stage.answers[GetResult] = result
    await organize(stage, Standings((), (), (), to_confirm=(result.row,)))
    await stage.press("=")
    return ["-5000", "+210", Phrase("action.confirm_all"), Phrase("action.put_right")]


@scene
async def new_table(stage):
    await stage.press("n right")
    return [Phrase("form.about_argentina"), Phrase("value.endless")]


@scene
async def more_options(stage):
    await stage.hear(replace(stage.session.welcome, features=FEATURES))
    await stage.press("n m")
    # Each value of each row is drawn on the way.
    for group in reversed(GROUPS):
        menu = stage.client.dialog
        stage.client.choose(menu, next(i for i in menu.items() if i.name == f"group:{group}"))
        for _ in range(3):
            for item in menu.items():
                if item.fold == "inside":
                    item.adjust(1)
            await stage.redrawn()
            assert stage.cut_off == [], stage.text
    return [Phrase("option.pierna_jokers"), Phrase("saved.save")]


@scene
async def saved_rules(stage):
    await stage.hear(replace(stage.session.welcome, features=FEATURES, **MANY_PRESETS))
    await stage.press("n left")
    return ["W" * 15, Phrase("saved.by", name=LONG_NAMES[0])]


@scene
async def waiting_room(stage):
    table = table_for(position("", seats=4), LONG_NAMES, status="waiting", game=None)
    bot = Player("Bot 1", True, True, "normal")
    await stage.hear(replace(table, players=(*table.players[:3], bot)))
    return [*LONG_NAMES[:3], Phrase("rule.take_free"), Phrase("waiting.ready")]


@scene
async def adding_a_bot(stage):
    await waiting_room(stage)
    await stage.press("b down down")
    return [Phrase("bots.hard")]


@scene
async def fifteen_melds(stage):
    await sit(stage, full_table(FIFTEEN_MELDS))
    await stage.press("s")
    return [partial(assert_melds_shown, FIFTEEN_MELDS), *LONG_NAMES[1:], "999", "-120"]


@scene
async def a_meld_of_thirteen(stage):
    await sit(stage, full_table(WITH_THE_LONGEST))
    await stage.hear(Clock(600))
    return [
        partial(assert_melds_shown, WITH_THE_LONGEST),
        Phrase("fact.pot", n=5_000_000),
        Phrase("fact.hints"),
    ]


@scene
async def every_key_at_once(stage):
    await sit(stage, full_table(FIFTEEN_MELDS[:8], "6s 7s 8s 2h 8h Jc 3d 9d Qh"))
    await stage.press("s 1 2 3 enter 1 3")
    return [Phrase(f"action.{key}") for key in ("lay_off", "discard", "undo", "manage", "leave")]


@scene
async def which_play(stage):
    await sit(stage, full_table(FIFTEEN_MELDS, "joker"))
    await stage.press("s 1 enter")
    return [Phrase("ask.which")]


@scene
async def the_sheets_turn(stage):
    await sit(stage, position("4s 4h 4c Kd", melds=FIFTEEN_MELDS[:2], seats=5, preset="sheet"))
    await stage.press("b tab enter 1")
    return [Phrase(f"action.{key}") for key in ("discard", "end_turn", "undo")]


@scene
async def slide_or_swap(stage):
    await sit(stage, sliding_or_swapping())
    await stage.press("1 enter")
    return [Phrase("ask.which"), "5♦ 6♦ 7♦"]


@scene
async def watching(stage):
    await sit(
        stage, full_table(FIFTEEN_MELDS, turn=1, out=(False, False, False, True, False)), you=None
    )
    return [Phrase("status.watching"), Phrase("status.away", name=LONG_NAMES[1]), Phrase("tag.out")]


@scene
async def help_page(stage):
    await sit(stage, full_table([]))
    await stage.press("? pagedown")
    await stage.press("pagedown pagedown")
    return [Phrase("rule.end_joker_fixed"), Phrase("rule.turn_seconds_none")]


@scene
async def managing(stage):
    await sit(stage, full_table([]), watchers=LONG_NAMES[:1])
    await stage.press("m")
    return [Phrase("host.stand_in", name=LONG_NAMES[1])]


@scene
async def leaving(stage):
    await sit(stage, full_table([]))
    await stage.press("q")
    return [Phrase("leave.give_up_staked"), Phrase("leave.keep")]


@scene
async def preferences(stage):
    await stage.press("p down left")
    return [Phrase("order.melds")]


@scene
async def end_of_a_hand(stage):
    await end_a_hand(stage, hand_no=41)
    offer = Phrase("score.offer", n=1_000_000, total=0)
    return [offer, symbols("10s 10h 10h 10c 10c 10d 10d joker joker"), Phrase("tag.near", n=1000)]


@scene
async def end_of_the_game(stage):
    await end_a_hand(stage, hand_no=100)
    return [Phrase("score.they_win_pot", name=LONG_NAMES[1], n=5_000_000), Phrase("sheet.chart")]


@scene
async def whole_sheet(stage):
    await end_a_hand(stage, hand_no=41)
    await stage.press("c")
    return [Phrase("sheet.legend"), "+100", "900", "→800"]


@scene
async def history(stage):
    stage.answers[GetClub] = book_samples.games(LONG_NAMES)
    await stage.press("g")
    return ["#1234", LONG_NAMES[4]]


@scene
async def replay(stage):
    await history(stage)
    stage.answers[GetResult] = book_samples.result(LONG_NAMES)
    await stage.press("enter")
    stage.lagging = True
    await stage.press("enter")
    await stage.hear(played_game())
    await stage.catch_up()
    for keys in ("right right", "f v", "end", "left"):
        await stage.press(keys)
    return list(LONG_NAMES)


async def organize(stage, *messages):
    welcome = replace(stage.session.welcome, features=FEATURES, organizer=True)
    await stage.hear(welcome, *messages)


@scene
async def new_tournament(stage):
    await organize(stage)
    stage.client.do("new_tournament")
    await stage.press("down")
    return [Phrase("option.minutes"), Phrase("tournament.rounds_on", n=3)]


@scene
async def sign_up(stage):
    await organize(stage, tournament_samples.tournament(LONG_NAMES, "sign_up", me=False))
    labels = [Phrase(f"action.{name}") for name in ("sign_up", "first_round", "tournament")]
    return [Phrase("tournament.signing_up", n=59), Phrase("tournament.invitation"), *labels]


@scene
async def break_between_rounds(stage):
    await lobby(stage)
    await organize(stage, tournament_samples.tournament(LONG_NAMES, "break", held=True))
    return [f" 1 {LONG_NAMES[0]}", "41 Ana", Phrase("tournament.held"), Phrase("action.next_round")]


@scene
async def tournament_page(stage):
    await organize(stage, tournament_samples.tournament(LONG_NAMES, "playing", seconds=600))
    await stage.press("e")
    return [f"5. {LONG_NAMES[4]}", "-9000", Phrase("tournament.a_hand")]


@scene
async def tournament_table(stage):
    await organize(stage, tournament_samples.tournament(LONG_NAMES, "playing", time_up=True))
    await sit(stage, position(TEN_CARDS, seats=5, options={"max_hands": 4}), hosted=False)
    return [Phrase("tournament.last_hand")]


@scene
async def champion(stage):
    await stage.hear(tournament_samples.tournament(LONG_NAMES, "finished", champion=LONG_NAMES[0]))
    return [Phrase("tournament.champion", name=LONG_NAMES[0])]


@scene
async def ratings(stage):
    rows = tournament_samples.ratings(LONG_NAMES).ratings
    stage.answers[GetClub] = Club(Period("all"), "ratings", ratings=rows)
    await stage.press("s")
    await stage.catch_up()
    return ["1710", "1530?", LONG_NAMES[4]]


@scene
async def players_page(stage):
    stage.answers[GetPlayer] = tournament_samples.player(LONG_NAMES)
    await organize(stage)
    open_player(stage.client, LONG_NAMES[0])
    await stage.catch_up()
    return ["1616", "1700│", "#1019", "-48"]


@scene
async def who_is_who(stage):
    await organize(stage, people_samples.waiting(LONG_NAMES))
    await stage.press("=")
    return [Phrase("claim.list"), Phrase("claim.turn_down"), LONG_NAMES[4]]


@scene
async def pin(stage):
    await stage.hear(people_samples.unconfirmed(LONG_NAMES[0]))
    return [Phrase("pin.or_wait")]


@scene
async def own_page(stage):
    await pin(stage)
    stage.client.question = None
    stage.client.do("profile")
    await stage.redrawn()
    return [Phrase("own.devices", n=8), Phrase("own.sign_out")]
