"""One of every request, event and message, with no field left at its default."""

import msgpack

from loba_common import PRESETS, Discard, Draw, LayOff, PutDown, Ready, Reenter, Undo, View
from loba_common import events as ev
from loba_common.advice import Advice, Fact
from loba_common.melds import Meld
from loba_common.moves import EndTurn, MoveTop, Swap
from loba_common.review import Mistake, Moment, Performance, Review
from loba_common.scorepad import Written, WrittenHand
from loba_common.state import Result, SheetRow
from loba_protocol import book, hosting, scorepads
from loba_protocol.basics import Error, Notice, Ok, Ping
from loba_protocol.club import (
    Accuracy,
    Debt,
    GameReview,
    GameRow,
    Games,
    GetAccuracy,
    GetGame,
    GetPlayer,
    GetRatings,
    GetReview,
    GetStandings,
    ListGames,
    MarkPaid,
    PastGame,
    PersonPage,
    RatedGame,
    Rating,
    Ratings,
    Reviewing,
    Rivalry,
    Standing,
    Standings,
    Title,
    UndoPaid,
)
from loba_protocol.lobby import (
    Chat,
    ChatHistory,
    Create,
    DeleteRules,
    Join,
    Leave,
    ListTables,
    Presence,
    PresetsChanged,
    SaveRules,
    Say,
    TableListed,
    TableRow,
    Tables,
    TableUnlisted,
    Terms,
    Watch,
)
from loba_protocol.organizer import (
    Announce,
    CloseTable,
    FreeName,
    Guest,
    LockDoor,
    LoggedAct,
    Oversee,
    Overview,
    Pardon,
    Penalize,
    Penalized,
    Rename,
    ResetPin,
    TableReport,
)
from loba_protocol.people import (
    Addresses,
    AnswerClaim,
    Claim,
    ClaimName,
    Claims,
    DeviceRow,
    GetMoveCode,
    Hello,
    MoveCode,
    OwnClaim,
    Profile,
    SetEmblem,
    SetName,
    SetPin,
    SignOut,
    TryPin,
    Welcome,
)
from loba_protocol.tables import (
    AcceptTerms,
    AddBot,
    AddEntropy,
    AnswerAsk,
    AskHint,
    AskRematch,
    AskSeat,
    Back,
    Clock,
    GiveSeat,
    Hint,
    Left,
    Player,
    Propose,
    Readmit,
    Recap,
    Rematch,
    Remove,
    RemoveWatcher,
    Resume,
    SeatGiven,
    StandIn,
    Start,
    TableInfo,
    Vote,
)
from loba_protocol.tournaments import (
    OpenTournament,
    Placing,
    RunTournament,
    SignUp,
    TournamentInfo,
    TournamentPlan,
    Withdraw,
)

RULES = PRESETS["argentina"]
RUN = ("5d", "joker", "7d")

MOVES = (
    Draw("discard"),
    PutDown(RUN, take=True),
    LayOff(2, "10s", "low", take=True),
    Discard("Ac"),
    Swap(2, "6d"),
    MoveTop("bottom"),
    EndTurn(),
    Undo(),
    Ready(),
    Reenter(accept=False),
)

FACT = Fact("feeds", "4d", ("4s", "4h", "4c"), 3, 5, 1)
TURNS = (PutDown(("4s", "4h", "4c")), Discard("4d")), (Draw("stock"),)
REVIEW = Review(
    chart=(Moment(1, (50.0, 50.0)), Moment(1, (0.0, 100.0))),
    seats=(Performance(81.5, 9, 1, 50.0, -6.0, -44.0), Performance(None, 0, 0, 50.0, 6.0, 44.0)),
    mistakes=(Mistake(0, 2, 1, 0, *TURNS, (FACT,), 6.0, 2.5, True, ("4d/",)),),
    unfamiliar=("take",),
)
HAND = WrittenHand((0, 120, 5), 0, True, (1,))
WRITTEN = Written(RULES, 3, (HAND,))
REQUESTS = (
    *MOVES,
    Hello(1, "Iñaki", "token", "password", "123456", True, True, "iPhone", ("ab",), "o", True, "k"),
    ClaimName("Ana"),
    TryPin("4071"),
    SetName("Ana"),
    SetPin("4071"),
    SignOut("0123456789ab"),
    GetMoveCode(),
    AnswerClaim("Ana", accept=True),
    Ping(),
    Say("привет"),
    ListTables(follow=True),
    Create(3, "argentina", {"stake": 5, "ace": "low"}, hints=False, turn_seconds=30),
    SaveRules("friday", {"stake": 5}),
    DeleteRules("friday"),
    Join(1),
    Watch(1),
    Leave(),
    AddEntropy("c0ffee", "0123abcd"),
    AskHint(),
    AddBot("hard"),
    Start(),
    Rematch(Create(3)),
    AskSeat(1),
    AnswerAsk("Eva", accept=True),
    RemoveWatcher("Eva"),
    Readmit("Eva"),
    Propose("keep"),
    Vote("stop", agree=False),
    Resume(),
    AskRematch(),
    SetEmblem("mate"),
    MarkPaid(3, "Eva", "Ana", 5),
    Oversee(follow=True),
    Announce("Pizza"),
    CloseTable(1, settle=True),
    FreeName("Eva"),
    ResetPin("Eva"),
    AcceptTerms(Terms(10, hints=True)),
    UndoPaid(1, "Beto", "Ana", 5),
    Rename("Anna", "Ana", merge=True),
    LockDoor(locked=True),
    Penalize("Eva", "ban", address=True),
    Pardon("Eva", "mute"),
    Remove(1),
    StandIn(1),
    Back(),
    GiveSeat(1, "Ana"),
    GetStandings(),
    OpenTournament("argentina", {"stake": 5}, 5, 2, True, 20, "easy", True, 30),
    RunTournament("next", 2),
    SignUp("Ana"),
    Withdraw("Ana"),
    GetRatings(),
    GetPlayer("Ana"),
    ListGames(before=9),
    GetGame(9, start=500),
    GetReview(9),
    GetAccuracy("Ana"),
    book.GetClub("season", 1, "games", 25, 10),
    book.GetResult(9),
    hosting.GetHosting(),
    hosting.SetClub("Casa", "mate"),
    hosting.MakeBackup(),
    hosting.RestoreBackup("club.loba", sure=True),
    hosting.StopServer(),
    book.RunSeason("name", "Apertura"),
    book.GetExport(1),
    scorepads.OpenPad(("Ana", "Eva"), "argentina", {"stake": 5}),
    scorepads.WriteHand(1, 1, 1, HAND),
    scorepads.AddToPad(1, "Beto"),
    scorepads.DropFromPad(1, 2, 1),
    scorepads.PassPad(1, "Eva"),
    scorepads.EndPad(1, 2, counts=False),
    scorepads.ConfirmResult(9),
    scorepads.CorrectResult(9),
    scorepads.VoidResult(9),
)

EVENTS = (
    ev.Dealt(0, 1, "joker"),
    ev.Restocked(),
    ev.Drew(1),
    ev.Took(1, "7h"),
    ev.Melded(1, 0, RUN),
    ev.LaidOff(1, 0, "8d"),
    ev.Discarded(1, "Kc"),
    ev.Undid(1, RUN, "7h"),
    ev.WentOut(1, bonus=True),
    ev.Blocked(),
    ev.Eliminated(0),
    ev.Reentered(0, -10),
    ev.Declined(0),
    ev.Won(1),
    ev.Joined(1, 40),
    ev.Stopped(),
    ev.Swapped(1, 0, "6d"),
    ev.Unswapped(1, "6d"),
    ev.Flipped(1, "Kc"),
    ev.Buried(1),
    ev.EndedTurn(1),
)

STATE = View(
    seq=7,
    phase="hand_over",
    hand_no=1,
    dealer=0,
    turn=1,
    hand=("Kc",),
    counts=(1, 0),
    scores=(10, -10),
    out=(False, False),
    melds=(Meld(1, "escalera", RUN),),
    discard=None,
    stock=80,
    pot=10,
    events=EVENTS,
    offers=(0,),
    waiting=(0, 1),
    seat=0,
    drawn="Kc",
    can_undo=True,
    reentries=(1, 0),
    result=Result(1, (("Kc",), ()), (10, -10)),
    sheet=(SheetRow((10, None), (10, -10)),),
    winner=0,
    sharing=(1,),
    stopped=True,
)

_ROW = TableRow(1, ("Ana",), 4, "basic", "playing", (12,), 2)
_STANDING = Standing("Ana", 2, 1, 9, -20, 5)
_PLAYERS = (
    Player("Ana", False, False, None, True, "ab"),
    Player("Bot 1", True, True, "easy"),
)
TABLE = TableInfo(
    1, 0, 0, RULES, _PLAYERS, 2, "house", "playing", ("Eva",), True, 30, "c0", 9, False
)
_PLAN = TournamentPlan("house", RULES, 3, True, 20, "easy", True, 30)
_ENTRY = Placing("Ana", 40, 2, 1, 8, 55, -5, 1, True, 7)
_RATING = Rating("Ana", 1540, 3, 1, True)
_TITLE = Title(1, 1_700_000_000, "Ana", 1, 12)
_GAME = GameRow(
    9, 1_700_000_000, "basic", ("Ana", "Eva", "Beto"), "Ana", 1, 10, True, True, ("Eva",)
)
_PERIOD = book.Period("season", 1, "Apertura", 1_700_000_000, 1_700_000_000, 2, True, "Ana")

MESSAGES = (
    scorepads.PadInfo(1, 2, "argentina", _GAME.players, WRITTEN, "Ana", True, 9),
    scorepads.PadClosed(1, 9),
    hosting.Hosting(
        "Casa", "code", True, ("Ana",), True, True, (hosting.BackupFile("a", 5),), "restored"
    ),
    hosting.BackupReport(hosting.BackupFile("a", 5), 2, 1),
    book.Club(
        _PERIOD, "players", 25, True, (book.Leader("Ana", 2, 1, 9, -20, 5, 1, 24),), (_GAME,)
    ),
    book.GameResult(_GAME, (book.SeatResult("Ana", 1, -10, 5, True),), WRITTEN),
    book.ExportPart(0, 3, "YWJj"),
    Ok(2**64 - 1),
    Error("bad_meld", "No.", 3, "pierna_suits", {"cards": RUN, "count": 2, "name": "Ana"}),
    Welcome(
        1, "Ana", "token", "Casa", ("[::1]:7777",), {"house": RULES}, "house", 1, ("web",), True
    ),
    Chat("Ana", "¡hola!", 5),
    ChatHistory((Chat("Ana", "¡hola!", 5),)),
    Profile(
        "Ana 2", "set", (DeviceRow("ab", "iPhone", 5, True),), OwnClaim("Ana", "locked"), True, True
    ),
    Addresses(("192.168.1.20:7777",)),
    PresetsChanged({"friday": RULES}, {"friday": "Ana"}),
    MoveCode("012345", 120),
    Claims((Claim("Ana 2", "Ana", "iPhone", "192.0.2.1", 1),)),
    Tables((_ROW,), ("Eva",)),
    TableListed(_ROW),
    TableUnlisted(1),
    TournamentInfo(1, _PLAN, "finished", 4, (_ENTRY,), 12.5, True, True, "Ana"),
    Ratings((_RATING,), (_TITLE,)),
    PersonPage(
        _RATING,
        (RatedGame(9, 1_700_000_000, 2, 4, 1540, -8),),
        (Rivalry("Eva", 2, 0, 1),),
        (_TITLE,),
    ),
    Presence("Eva", here=True),
    TABLE,
    Left("removed"),
    Notice("result", {"table": 1, "names": ("Ana",)}),
    Overview(
        (TableReport(1, "playing", ("Ana",), (12,), 2, 5, ("Ana",), 40),),
        (Guest("Ana", 1, "192.0.2.1", shared=False, organizer=False),),
        (Penalized("Eva", "mute"),),
        locked=True,
        acts=(LoggedAct(1_700_000_000, "Ana", "mute", "Eva", ""),),
    ),
    SeatGiven("Ana", "Eva"),
    STATE,
    Recap(1, EVENTS),
    Clock(12.5),
    Hint(7, Advice(Discard("Kc"), (FACT,), Discard("2c"), True, *TURNS)),
    Reviewing(9, hand_no=2, hands=8, ahead=1),
    GameReview(9, ("Ana", "Beto"), REVIEW),
    Accuracy("Ana", ((8, 81.5), (9, 90.0)), pending=1),
    Standings((_STANDING,), (_STANDING,), (Debt("Eva", "Ana", 5),)),
    Games((GameRow(9, 1_700_000_000, "basic", ("Ana", "Eva"), "Ana", 8, 10),), more=True),
    PastGame(9, RULES, ("Ana",), "secret", ("ab",), 0, tuple((0, m) for m in MOVES), False),
)


def tag_of(record):
    return record.__struct_config__.tag


def framed(value):
    body = msgpack.packb(value)
    return len(body).to_bytes(4) + body
