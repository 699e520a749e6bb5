"""One of every request, event and message, with no field left at its default."""

import msgpack

from loba_common import PRESETS, Discard, Draw, LayOff, PutDown, Ready, Reenter, Undo, View
from loba_common import events as ev
from loba_common.advice import Advice, Fact
from loba_common.melds import Meld
from loba_common.moves import EndTurn, MoveTop, Swap
from loba_common.review import Mistake, Moment, Performance, Review
from loba_common.state import Result, SheetRow
from loba_protocol import messages as ms
from loba_protocol import night
from loba_protocol import requests as rq
from loba_protocol import season as sn
from loba_protocol import tournaments as tn
from loba_protocol.rule_sets import DeleteRules, PresetsChanged, SaveRules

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
REQUESTS = (
    *MOVES,
    rq.Hello(1, "Iñaki", "token", "password", "123456", "n", "o", True, "k", "::1"),
    rq.Prove("0123456789abcdef", "a nonce"),
    rq.GetMoveCode(),
    rq.AnswerClaim("Ana", accept=True),
    rq.Ping(),
    rq.Say("привет"),
    rq.ListTables(follow=True),
    rq.Create(3, "argentina", {"stake": 5, "ace": "low"}, hints=False, turn_seconds=30),
    SaveRules("friday", {"stake": 5}),
    DeleteRules("friday"),
    rq.Join(1),
    rq.Watch(1),
    rq.Leave(),
    rq.AddEntropy("c0ffee", "0123abcd"),
    rq.AskHint(),
    rq.AddBot("hard"),
    rq.Start(),
    rq.Rematch(rq.Create(3)),
    night.AskSeat(1),
    night.AnswerAsk("Eva", accept=True),
    night.RemoveWatcher("Eva"),
    night.Readmit("Eva"),
    night.Propose("keep"),
    night.Vote("stop", agree=False),
    night.Resume(),
    night.MarkPaid(3, "Eva", "Ana", 5),
    night.Oversee(follow=True),
    night.Announce("Pizza"),
    night.CloseTable(1, settle=True),
    night.FreeName("Eva"),
    night.Rename("Anna", "Ana", merge=True),
    night.LockDoor(locked=True),
    night.Penalize("Eva", "ban", address=True),
    night.Pardon("Eva", "mute"),
    rq.Remove(1),
    rq.StandIn(1),
    rq.Back(),
    rq.GiveSeat(1, "Ana"),
    rq.GetStandings(),
    tn.OpenTournament("argentina", {"stake": 5}, 5, 2, True, 20, "easy", True, 30),
    tn.RunTournament("next", 2),
    tn.SignUp("Ana"),
    tn.Withdraw("Ana"),
    sn.GetRatings(),
    sn.GetPlayer("Ana"),
    rq.ListGames(before=9),
    rq.GetGame(9, start=500),
    rq.GetReview(9),
    rq.GetAccuracy("Ana"),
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

_ROW = ms.TableRow(1, ("Ana",), 4, "basic", "playing", (12,), 2)
_STANDING = ms.Standing("Ana", 2, 1, 9, -20, 5)
_PLAYERS = (
    ms.Player("Ana", False, False, None, True, "ab"),
    ms.Player("Bot 1", True, True, "easy"),
)
TABLE = ms.TableInfo(
    1, 0, 0, RULES, _PLAYERS, 2, "house", "playing", ("Eva",), True, 30, "c0", 9, False
)
_PLAN = tn.TournamentPlan("house", RULES, 3, True, 20, "easy", True, 30)
_ENTRY = tn.Placing("Ana", 40, 2, 1, 8, 55, -5, 1, True, 7)
_RATING = sn.Rating("Ana", 1540, 3, 1, True)
_TITLE = sn.Title(1, 1_700_000_000, "Ana", 1, 12)

MESSAGES = (
    ms.Ok(2**64 - 1),
    ms.Error("bad_meld", "No.", 3, "pierna_suits", {"cards": RUN, "count": 2, "name": "Ana"}),
    ms.Welcome(
        1, "Ana", "token", "Casa", ("[::1]:7777",), {"house": RULES}, "house", 1, ("web",), True
    ),
    ms.Chat("Ana", "¡hola!", 5),
    ms.ChatHistory((ms.Chat("Ana", "¡hola!", 5),)),
    ms.Proof("ab" * 32, "192.168.1.20", 7777),
    ms.Addresses(("192.168.1.20:7777",)),
    PresetsChanged({"friday": RULES}, {"friday": "Ana"}),
    ms.MoveCode("012345", 120),
    ms.Claims((ms.Claim("Ana", 1, "192.0.2.1"),)),
    ms.Tables((_ROW,), ("Eva",)),
    ms.TableListed(_ROW),
    ms.TableUnlisted(1),
    tn.Tournament(1, _PLAN, "finished", 4, (_ENTRY,), 12.5, True, True, "Ana"),
    sn.Ratings((_RATING,), (_TITLE,)),
    sn.PlayerPage(
        _RATING,
        (sn.RatedGame(9, 1_700_000_000, 2, 4, 1540, -8),),
        (sn.Rivalry("Eva", 2, 0, 1),),
        (_TITLE,),
    ),
    ms.Presence("Eva", here=True),
    TABLE,
    ms.Left("removed"),
    night.Notice("result", {"table": 1, "names": ("Ana",)}),
    night.Overview(
        (night.TableReport(1, "playing", ("Ana",), (12,), 2, 5, ("Ana",), 40),),
        (night.Guest("Ana", 1, "192.0.2.1", shared=False, organizer=False),),
        (night.Penalized("Eva", "mute"),),
        locked=True,
        acts=(night.Act(1_700_000_000, "Ana", "mute", "Eva", ""),),
    ),
    ms.SeatGiven("Ana", "Eva"),
    STATE,
    ms.Recap(1, EVENTS),
    ms.Clock(12.5),
    ms.Hint(7, Advice(Discard("Kc"), (FACT,), Discard("2c"), True)),
    ms.Reviewing(9, hand_no=2, hands=8, ahead=1),
    ms.GameReview(9, ("Ana", "Beto"), REVIEW),
    ms.Accuracy("Ana", ((8, 81.5), (9, 90.0)), pending=1),
    ms.Standings((_STANDING,), (_STANDING,), (ms.Debt("Eva", "Ana", 5),)),
    ms.Games((ms.GameRow(9, 1_700_000_000, "basic", ("Ana", "Eva"), "Ana", 8, 10),), more=True),
    ms.GameRecord(9, RULES, ("Ana",), "secret", ("ab",), 0, tuple((0, m) for m in MOVES), False),
)


def tag_of(record):
    return record.__struct_config__.tag


def framed(value):
    body = msgpack.packb(value)
    return len(body).to_bytes(4) + body
