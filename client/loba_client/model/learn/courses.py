"""The tutorial's prepared games, one for each preset. The lessons' words are in the catalogues."""

from typing import NamedTuple

from msgspec.structs import replace

from loba_client.model.session.context import Lesson
from loba_common.cards import Cards
from loba_common.moves import Discard, Draw, LayOff, Move, PutDown, Ready, Reenter
from loba_common.rules import PRESETS, Rules


class Deal(NamedTuple):
    hands: tuple[str, ...]  # the learner's first
    turned_up: str
    stock: str  # from the top


class Course(NamedTuple):
    rules: Rules
    deals: tuple[Deal, ...]
    lessons: tuple[Lesson, ...]  # the last leaves the learner free
    bots_moves: tuple[Move, ...]
    watch: str  # the topic while a bot plays
    done: str


def cards(text: str) -> Cards:
    return tuple(text.split())


def _bots_turn(*melds: str, discard: str) -> tuple[Move, ...]:
    return Draw("stock"), *(PutDown(cards(meld)) for meld in melds), Discard(discard)


_BASIC = Course(
    Rules(max_hands=2),
    (
        Deal(("4s 4h 4c 5d 6d 9h Jh 2s Qc", "Kd Kh Kc 7d As Qh 3c 8s 9c"), "10c", "Ks 6h 2d joker"),
        Deal(
            ("7s 7h 7c 3c 4c 5c 10d Jd As", "2s 2d 5h 6s 8h 9s Jc Qs Kh"),
            "8s",
            "2h 9c Qd 3h 6c 4d Kd",
        ),
    ),
    (
        Lesson("draw", Draw("stock")),
        Lesson("pierna", PutDown(cards("4s 4h 4c"))),
        Lesson("discard", Discard("Qc")),
        Lesson("take", Draw("discard")),
        Lesson("escalera", PutDown(cards("5d 6d 7d"))),
        Lesson("keep", Discard("2s")),
        Lesson("luck", Draw("stock")),
        Lesson("joker", PutDown(cards("9h joker Jh"))),
        Lesson("lay_off", LayOff(1, "Ks")),
        Lesson("scoring", Ready()),
        Lesson("practice", None),
    ),
    (*_bots_turn("Kd Kh Kc", discard="7d"), *_bots_turn(discard="3c")),
    "watch",
    "done",
)

# Re-entry takes two others who are still in, and a limit that two hands can reach.
_ARGENTINA = Course(
    replace(PRESETS["argentina"], max_hands=3, limit=50),
    (
        Deal(
            (
                "4s 4h 4c 4d 5c 6c 8c Jd Ks",
                "9d 10d joker Qs Qh Qc 2h 3s 5h",
                "Kd Kh Kc 2d 3h 6s 9s 7c 2c",
            ),
            "10h",
            "4s 8s 3d",
        ),
        Deal(
            (
                "Ks Qd Jh 10c 9s 8d 7h 5c 3s",
                "As Ah Ac 4h 5h 6h 8c 8h Jc",
                "2s 2s 2h 2h 2c 3c 3c 3d 3d",
            ),
            "Kh",
            "6d 8s",
        ),
        Deal(
            (
                "7s 7h 7c 3c 4c 5c 10d Jd As",
                "2s 2d 5h 6s 8h 9s Jc Qs Kh",
                "3s 4d 6h 8c 9d 10s Jh Qh Kc",
            ),
            "8s",
            "Qd",
        ),
    ),
    (
        Lesson("ar_draw", Draw("stock")),
        Lesson("ar_pierna", PutDown(cards("4s 4h 4c"))),
        Lesson("ar_lay_off", LayOff(0, "4s")),
        Lesson("ar_suits", Discard("4d")),
        Lesson("ar_take", PutDown(cards("5c 6c 7c 8c"), take=True)),
        Lesson("ar_slide", LayOff(1, "Jd")),
        Lesson("ar_go_out", Discard("Ks")),
        Lesson("ar_scoring", Ready()),
        Lesson("ar_no_take", Draw("stock")),
        Lesson("ar_costly", Discard("Qd")),
        Lesson("ar_reenter", Reenter(accept=True)),
        Lesson("ar_at_once", None),
    ),
    (
        *_bots_turn("9d 10d joker", "Qs Qh Qc", discard="8s"),
        *_bots_turn("Kd Kh Kc", discard="7c"),
        *_bots_turn("As Ah Ac", "4h 5h 6h", "8c 8h 8s", discard="Jc"),
    ),
    "ar_watch",
    "ar_done",
)

COURSES = {"basic": _BASIC, "argentina": _ARGENTINA}
