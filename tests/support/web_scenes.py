"""Every screen of the page, at its fullest. A scene leaves a phone in the lobby showing one."""

from msgspec.structs import replace

from loba_client.texts import Phrase, Texts
from loba_common import Discard, Draw, LayOff, PutDown
from loba_common.advice import Advice, Fact
from loba_common.state import SheetRow
from loba_protocol.basics import Notice
from loba_protocol.book import Club, GetClub, GetResult, Period
from loba_protocol.club import (
    Debt,
    GameReview,
    GetGame,
    GetPlayer,
    GetReview,
    GetStandings,
    Standings,
)
from loba_protocol.features import FEATURES
from loba_protocol.lobby import Chat, PresetsChanged, TableRow, Tables
from loba_protocol.organizer import Guest, Oversee, Overview, TableReport
from loba_protocol.people import Claim, Claims, Profile
from loba_protocol.reactions import EMBLEMS
from loba_protocol.tables import Clock, Hint, Player, Proposal
from loba_server.bots.coach.review import review as reviewed
from tests.support import book_samples, people_samples, tournament_samples
from tests.support.blunders import lost_on_purpose
from tests.support.scenes import (
    FIFTEEN_MELDS,
    LONG_NAMES,
    MANY_PRESETS,
    STANDINGS,
    TEN_CARDS,
    WITH_THE_LONGEST,
    full_table,
    played_game,
    sliding_or_swapping,
)
from tests.support.stage import WELCOME, cards, position, table_for

WEB_SCENES = {}


def scene(function):
    WEB_SCENES[function.__name__] = function
    return function


async def from_the_menu(phone, name):
    language = await phone.page.get_attribute("html", "lang")
    await phone.open_from_menu(Texts(language, "web")(Phrase(f"action.{name}")))


async def dialog(phone, key):
    await phone.page.wait_for_selector(f'#dialog[open] > [data-key="{key}"]')


async def sit(stage, phone, game, **changes):
    table = table_for(game, LONG_NAMES, preset="argentina", **changes)
    players = list(table.players)
    players[1] = replace(players[1], connected=False)
    players[2] = replace(players[2], connected=False, stand_in=True)
    stage.set_table(game, replace(table, players=tuple(players)))
    await phone.until_scene("table")


async def end_a_hand(stage, phone, **state):
    sheet = tuple(
        SheetRow((300, -40, 0, 1, 250), (300 * n, -40 * n, 0, n, 250 * n)) for n in (1, 2, 3)
    )
    hand = cards(TEN_CARDS)[1:]
    hands = (hand, cards("2c"), hand, hand, hand)
    scores = sheet[-1].totals
    game = full_table(FIFTEEN_MELDS, hands=hands, turn=1, phase="play", sheet=sheet, **state)
    await sit(stage, phone, replace(game, scores=(950, *scores[1:])))
    stage.other_plays(1, Discard("2c"))
    await phone.until_scene("scores")


@scene
async def empty_lobby(stage, phone):
    pass


@scene
async def lobby(stage, phone):
    statuses = ["playing", "waiting", "finished"] * 2
    rows = [TableRow(n, LONG_NAMES[:3], 5, "argentina", s) for n, s in enumerate(statuses, 101)]
    stage.say(Tables(tuple(rows), LONG_NAMES))
    await phone.find("join:102").wait_for()


@scene
async def main_menu(stage, phone):
    await phone.tap("menu")
    await dialog(phone, "menu-main")


@scene
async def standings(stage, phone):
    debt = Debt(*LONG_NAMES[:2], 250)
    stage.answers[GetStandings] = Standings(STANDINGS, STANDINGS, (debt,))
    stage.answers[GetClub] = book_samples.leaders(LONG_NAMES)
    await phone.tap("standings")
    await dialog(phone, "page-standings")


@scene
async def poster(stage, phone):
    await standings(stage, phone)
    await phone.tap("share")
    await phone.page.wait_for_selector('.poster img[src^="data:image/png"]')


@scene
async def scorepad(stage, phone):
    stage.say(book_samples.pad(LONG_NAMES))
    await dialog(phone, "page-pad:7")


@scene
async def keypad(stage, phone):
    await scorepad(stage, phone)
    for tap in ("out_1", *(f"key:{key}" for key in "10+25")):
        await phone.tap(tap)
    await phone.until("= 35")


@scene
async def a_written_result(stage, phone):
    result = book_samples.result(LONG_NAMES, written=True, unconfirmed=LONG_NAMES[1:])
    stage.answers[GetResult] = result
    stage.answers[GetStandings] = Standings((), (), (), to_confirm=(result.row,))
    organize(stage)
    await phone.tap("confirm")
    await dialog(phone, "page-result")


@scene
async def new_table(stage, phone):
    await phone.tap("new")
    await dialog(phone, "menu-new")


@scene
async def more_options(stage, phone):
    await new_table(stage, phone)
    for row in (
        '.item[data-key="more"]',
        '[data-key="group:turn"]',
        '[data-key="last_discard"] .value',
    ):
        await phone.page.locator(f"#dialog {row}").dispatch_event("click")
    await phone.page.wait_for_selector("#dialog .setting.clash")


@scene
async def saved_rules(stage, phone):
    stage.say(PresetsChanged(**MANY_PRESETS))
    await new_table(stage, phone)
    await phone.page.locator('.one-of [data-key="argentina"]').tap()
    await phone.page.wait_for_selector('.one-of [data-key="argentina"][aria-pressed="true"]')
    await phone.page.wait_for_selector(".one-of .item >> nth=7")


@scene
async def settings(stage, phone):
    await from_the_menu(phone, "settings")
    await dialog(phone, "menu-settings")


@scene
async def waiting_room(stage, phone):
    table = table_for(position("", seats=4), LONG_NAMES, status="waiting", game=None)
    bot = Player("Bot 1", True, True, "normal")
    stage.set_table(None, replace(table, players=(*table.players[:3], bot)))
    await phone.until_scene("waiting")


@scene
async def invitation(stage, phone):
    await waiting_room(stage, phone)
    await phone.tap("invite")
    await dialog(phone, "page-invite")


@scene
async def two_players(stage, phone):
    game = position("6s 7s 8s 2h 8h Jc 3d 9d Qh", melds=["5h 6h 7h", "Ks Kh Kc"], turn=1, up="4c")
    stage.set_table(game)
    for move in (Draw("discard"), Discard(game.hands[1][0])):
        stage.other_plays(1, move)
    await phone.tap("draw")
    await phone.tap("propose:0")
    await phone.find("play").wait_for()


@scene
async def among_friends(stage, phone):
    melds = ["3s 4s 5s 6s 7s 8s 9s", "Ks Kh Kc", "Jd Qd joker", "2h 2d 2c"]
    game = position("6h 7h Jc Qh Kd joker 3d", melds=melds, seats=4, turn=1, up="4c")
    game = replace(game, hands=(*game.hands[:2], cards("Ad"), game.hands[3]))
    table = table_for(game)
    players = tuple(replace(p, emblem=e) for p, e in zip(table.players, EMBLEMS, strict=False))
    stage.set_table(game, replace(table, players=players))
    for seat, draw, thrown in ((1, "discard", game.hands[1][0]), (2, "stock", "Ad")):
        stage.other_plays(seat, Draw(draw))
        stage.other_plays(seat, Discard(thrown))
    stage.say(Chat(players[1].name, "", 1, "laugh"), Chat("Ana", "", 2, "nice"))
    await phone.page.wait_for_selector("#piles .bubble")


@scene
async def emblems(stage, phone):
    stage.say(Profile("Ana"))
    await waiting_room(stage, phone)
    await phone.tap("emblem")
    await dialog(phone, "menu-emblem")


@scene
async def a_win(stage, phone):
    game = lost_on_purpose()[0][-1]
    table = table_for(game, ("Beto", "Ana"), status="finished", you=1, want_rematch=("Beto",))
    stage.set_table(game, replace(table, host=1))
    await phone.page.wait_for_selector(".confetti", state="attached")


@scene
async def fifteen_melds(stage, phone):
    await sit(stage, phone, full_table(FIFTEEN_MELDS), turn_seconds=600)
    stage.say(Clock(600), Chat(LONG_NAMES[1], "that 10♠ was mine"))
    await phone.tap("draw")
    await phone.find("card:9").wait_for()
    await phone.tap("card:4")
    await phone.find("play").wait_for()


@scene
async def a_meld_of_thirteen(stage, phone):
    await sit(stage, phone, full_table(WITH_THE_LONGEST))


@scene
async def which_play(stage, phone):
    await sit(stage, phone, full_table(FIFTEEN_MELDS, "joker 2s", phase="play"))
    await phone.tap("card:1")
    await phone.tap("play")
    await dialog(phone, "menu-which")


@scene
async def the_sheets_turn(stage, phone):
    game = position("4s 4h 4c 6d 7d 8d 9d Kd Kh", melds=FIFTEEN_MELDS[:2], seats=5, preset="sheet")
    await sit(stage, phone, game)
    await phone.find("bury").wait_for()


@scene
async def the_sheets_plays(stage, phone):
    await the_sheets_turn(stage, phone)
    await phone.tap("draw")
    await phone.find("end_turn").wait_for()


@scene
async def slide_or_swap(stage, phone):
    await sit(stage, phone, sliding_or_swapping())
    await phone.tap("card:0")
    await phone.tap("meld:1")
    await dialog(phone, "menu-which")


@scene
async def watching(stage, phone):
    out = (False, False, False, True, False)
    await sit(stage, phone, full_table(FIFTEEN_MELDS, turn=1, out=out), you=None)


@scene
async def a_seat_is_asked_for(stage, phone):
    await sit(stage, phone, full_table(FIFTEEN_MELDS[:3]))
    stage.say(Claims((Claim(LONG_NAMES[2], LONG_NAMES[1], "iPhone", "192.168.100.201", 1),)))
    await phone.find("allow").wait_for()


@scene
async def chat(stage, phone):
    await sit(stage, phone, full_table([]))
    stage.say(*(Chat(name, "that 10♠ was mine, " * n) for n, name in enumerate(LONG_NAMES, 1)))
    await phone.page.keyboard.press("t")
    await phone.page.locator(".talk .said").nth(4).wait_for()


@scene
async def rules(stage, phone):
    await sit(stage, phone, full_table([]))
    await from_the_menu(phone, "help")
    await dialog(phone, "page-help")


@scene
async def end_of_a_hand(stage, phone):
    await end_a_hand(stage, phone, hand_no=4)


@scene
async def end_of_the_game(stage, phone):
    await end_a_hand(stage, phone, hand_no=100)


@scene
async def replay(stage, phone):
    stage.answers[GetGame] = played_game()
    stage.answers[GetClub] = book_samples.games(LONG_NAMES)
    stage.answers[GetResult] = book_samples.result(LONG_NAMES)
    await phone.tap("standings")
    await phone.page.locator(".link").first.tap()
    await phone.tap("see_again")
    await phone.until_scene("replay")


@scene
async def review(stage, phone):
    games, record, _ = lost_on_purpose()
    found = reviewed(games, (move for _, move in record.moves))
    stage.answers[GetGame] = record
    stage.answers[GetReview] = GameReview(1, ("Ana", LONG_NAMES[1]), found)
    stage.set_table(games[-1], table_for(games[-1], status="finished"))
    await phone.until_scene("scores")
    await phone.page.click('.room [data-do="review"]')
    await dialog(phone, "page-review")


@scene
async def trying_again(stage, phone):
    await review(stage, phone)
    await phone.tap("retry_2")
    await phone.until_scene("table")


@scene
async def the_answer(stage, phone):
    await trying_again(stage, phone)
    await phone.tap("hint")
    await phone.page.wait_for_selector(".advice")


@scene
async def a_long_hint(stage, phone):
    game = full_table(FIFTEEN_MELDS[:9], hands=(cards(TEN_CARDS),) * 5, turn=0, phase="play")
    await sit(stage, phone, game, hints=True)
    hand, run = game.hands[0], cards("10h Jh Qh")
    turn = Discard(hand[0]), LayOff(1, hand[1]), PutDown(hand[2:5])
    facts = (
        Fact("keeps_bonus", None, run, 25, 12, others=run),
        Fact("threw", "10h", run[:1], seat=1),
    )
    stage.say(Hint(game.seq, Advice(turn[0], facts, turn=turn, next_best=turn[:1])))
    await phone.page.wait_for_selector(".advice")


@scene
async def tutorial(stage, phone):
    await phone.tap("learn")
    await phone.page.wait_for_selector(".lesson")


@scene
async def argentinas_tutorial(stage, phone):
    await phone.tap("learn")
    await phone.page.wait_for_selector(".lesson")
    if await phone.page.locator(".seat").count() == 1:
        language = await phone.page.get_attribute("html", "lang")
        await phone.open_from_menu(Texts(language, "web")(Phrase("learn.argentina")))
    await phone.page.locator(".seat").nth(1).wait_for()
    await phone.tap("draw")
    await phone.find("card:9").wait_for()


@scene
async def which_loba(stage, phone):
    await phone.tap("solo")
    await dialog(phone, "menu-solo")


def organize(stage, *messages):
    stage.say(replace(WELCOME, features=FEATURES, organizer=True), *messages)


@scene
async def new_tournament(stage, phone):
    organize(stage, Tables((), ("Eva",)))
    await phone.until("Eva")
    await from_the_menu(phone, "new_tournament")
    await dialog(phone, "menu-new_tournament")


@scene
async def sign_up(stage, phone):
    organize(stage, tournament_samples.tournament(LONG_NAMES, "sign_up", me=False))
    await phone.find("sign_up").wait_for()


@scene
async def break_between_rounds(stage, phone):
    organize(stage, tournament_samples.tournament(LONG_NAMES, "break", held=True))
    await phone.find("next_round").wait_for()


@scene
async def tournament_page(stage, phone):
    organize(stage, tournament_samples.tournament(LONG_NAMES, "playing", seconds=600))
    await phone.tap("tournament")
    await dialog(phone, "page-tournament")


@scene
async def champion(stage, phone):
    stage.say(tournament_samples.tournament(LONG_NAMES, "finished", champion=LONG_NAMES[0]))
    await phone.page.wait_for_selector(".tournament .winner")


@scene
async def ratings(stage, phone):
    rows = tournament_samples.ratings(LONG_NAMES).ratings
    stage.answers[GetClub] = Club(Period("all"), "ratings", ratings=rows)
    await phone.tap("standings")
    await dialog(phone, "page-standings")


@scene
async def players_page(stage, phone):
    stage.answers[GetPlayer] = tournament_samples.player(LONG_NAMES)
    await ratings(stage, phone)
    await phone.tap("my_page")
    await dialog(phone, "page-player")


@scene
async def proposal_to_stop(stage, phone):
    organize(stage)
    proposal = Proposal("stop", LONG_NAMES[3], LONG_NAMES[:1])
    await sit(stage, phone, full_table(FIFTEEN_MELDS, hand_no=2), proposal=proposal)
    await phone.find("agree").wait_for()


@scene
async def announcement(stage, phone):
    organize(stage, Notice("announcement", {"text": "Pizza, in the kitchen! " * 13}))
    await phone.find("noted").wait_for()


@scene
async def organizers_menu(stage, phone):
    totals = (300, -40, 0, 1, 250)
    table = TableReport(1, "playing", LONG_NAMES, totals, 3, 10, LONG_NAMES[:2], 75)
    guests = tuple(Guest(name, 1, "192.0.2.7", False, False) for name in LONG_NAMES)
    stage.answers[Oversee] = Overview((table,), guests, (), False, ())
    organize(stage, Tables((), ("Eva",)))
    await phone.until("Eva")
    await phone.tap("organize")
    await dialog(phone, "menu-organize")


@scene
async def overview(stage, phone):
    await organizers_menu(stage, phone)
    await phone.tap("item:0")
    await dialog(phone, "page-overview")


@scene
async def who_is_who(stage, phone):
    organize(stage, people_samples.waiting(LONG_NAMES))
    await phone.tap("confirm")
    await dialog(phone, "menu-claims")


@scene
async def pin(stage, phone):
    stage.say(people_samples.unconfirmed(LONG_NAMES[0]))
    await dialog(phone, "question")


@scene
async def own_page(stage, phone):
    await pin(stage, phone)
    await phone.tap("close")
    await phone.page.locator("#answer").wait_for(state="detached")
    await from_the_menu(phone, "profile")
    await dialog(phone, "menu-profile")
