"""The requests and messages of tournaments."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_protocol.basics import MessageBase, RequestBase

MIN_PLAYERS, MAX_PLAYERS = 4, 60
RANGES = {"rounds": range(1, 21), "hands": range(1, 101), "minutes": range(241)}

# `next` starts what is waited for, `hold` makes the next break last until then, `time` makes the
# hands in play the round's last, and `end` makes the round the tournament's last.
Step: TypeAlias = Literal["next", "hold", "time", "end"]
# With `some`, a table has real cards if one of its players has no device.
RealCards: TypeAlias = Literal["none", "some", "all"]
Stage: TypeAlias = Literal["sign_up", "seated", "playing", "break", "finished"]


class OpenTournament(RequestBase, frozen=True, tag="open_tournament"):
    preset: str | None = None
    rules: dict[str, Any] | None = None
    rounds: int = 3
    hands: int = 4
    final: bool = False
    minutes: int = 0
    bots: Level | None = None
    hints: bool = False
    turn_seconds: int = 0
    real_cards: RealCards = "none"


class RunTournament(RequestBase, frozen=True, tag="run_tournament"):
    step: Step
    round: int | None = None  # as last seen, so that a late request does not hit the next round


class SignUp(RequestBase, frozen=True, tag="sign_up"):
    name: str | None = None  # the organizer may name somebody else


class Withdraw(RequestBase, frozen=True, tag="withdraw"):
    name: str | None = None


TournamentRequest: TypeAlias = OpenTournament | RunTournament | SignUp | Withdraw


class TournamentPlan(Struct, frozen=True):
    """What the organizer chose. The hands of a round are `rules.max_hands`."""

    preset: str
    rules: Rules
    rounds: int
    final: bool = False
    minutes: int = 0
    bots: Level | None = None
    hints: bool = False
    turn_seconds: int = 0
    real_cards: RealCards = "none"


class Placing(Struct, frozen=True):
    """A line of the standings. The final adds only its `chips` and `final_place`."""

    name: str
    points: int = 0
    games: int = 0
    wins: int = 0
    hands: int = 0
    card_points: int = 0
    chips: int = 0
    final_place: int = 0
    withdrawn: bool = False
    table: int | None = None  # where they are playing now

    @property
    def points_a_hand(self) -> float:
        return self.card_points / self.hands if self.hands else 0.0


class TournamentInfo(MessageBase, frozen=True, tag="tournament"):
    number: int
    plan: TournamentPlan
    stage: Stage
    round: int  # the latest that was seated; the final follows `plan.rounds`
    standings: tuple[Placing, ...]
    seconds: Annotated[float, Meta(ge=0, le=86_400)] | None = None  # until the stage's time is up
    time_up: bool = False
    held: bool = False
    champion: str | None = None  # a finished one with none was called off
    busy: tuple[str, ...] = ()  # entrants in another game, which the next round would interrupt

    @property
    def in_final(self) -> bool:
        return self.round > self.plan.rounds


def check_number(option: str, value: object) -> None:
    if value not in (allowed := RANGES[option]):
        raise Refusal("option_range", option=option, low=allowed[0], high=allowed[-1])
