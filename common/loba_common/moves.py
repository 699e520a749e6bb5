"""What a player can do. These records are also the requests on the wire and the stored journal."""

from collections.abc import Sequence
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr

from loba_common.arguments import flag, mistake, one_of, whole_number
from loba_common.cards import JOKER, RANK, Card, Cards
from loba_common.melds import ENDS, End


class _Move(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Draw(_Move, frozen=True, tag="draw"):
    source: Literal["stock", "discard"]

    def __post_init__(self) -> None:
        one_of("source", self.source, ("stock", "discard"))


class PutDown(_Move, frozen=True, tag="meld"):
    cards: Cards
    take: bool = False

    def __post_init__(self) -> None:
        if type(self.cards) is not tuple:
            if isinstance(self.cards, str) or not isinstance(self.cards, Sequence):
                raise mistake("cards", "a tuple or list of cards", self.cards)
            force_setattr(self, "cards", tuple(self.cards))
        for card in self.cards:
            _check_card("each of cards", card)
        flag("take", self.take)


class LayOff(_Move, frozen=True, tag="lay_off"):
    meld: int
    card: Card
    end: End | None = None
    take: bool = False

    def __post_init__(self) -> None:
        if type(self.meld) is not int:
            force_setattr(self, "meld", whole_number("meld", self.meld))
        _check_card("card", self.card)
        if self.end is not None:
            one_of("end", self.end, ENDS)
        flag("take", self.take)


class Swap(_Move, frozen=True, tag="swap"):
    """The card goes in the place of the joker that stands for it, and the joker to the hand."""

    meld: int
    card: Card
    take: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if type(self.meld) is not int:
            force_setattr(self, "meld", whole_number("meld", self.meld))
        _check_card("card", self.card)


class MoveTop(_Move, frozen=True, tag="move_top"):
    """Under `turn = sheet`, in place of the draw: where the stock's top card goes."""

    to: Literal["discard", "bottom"]

    def __post_init__(self) -> None:
        one_of("to", self.to, ("discard", "bottom"))


class EndTurn(_Move, frozen=True, tag="end_turn"):
    """Under `turn = sheet`, in place of the discard."""


class Discard(_Move, frozen=True, tag="discard"):
    card: Card

    def __post_init__(self) -> None:
        _check_card("card", self.card)


class Undo(_Move, frozen=True, tag="undo"):
    pass


class Ready(_Move, frozen=True, tag="ready"):
    pass


class Reenter(_Move, frozen=True, tag="reenter"):
    accept: bool

    def __post_init__(self) -> None:
        flag("accept", self.accept)


class AddSeat(_Move, frozen=True, tag="add_seat"):
    pass


class Stop(_Move, frozen=True, tag="stop"):
    pass


Play: TypeAlias = PutDown | LayOff | Swap
TurnMove: TypeAlias = Draw | PutDown | LayOff | Discard | Undo | Swap | MoveTop | EndTurn
Move: TypeAlias = TurnMove | Ready | Reenter
# The table makes these, so they are no requests. They are recorded under seat 0.
TableMove: TypeAlias = AddSeat | Stop
AnyMove: TypeAlias = Move | TableMove


def cards_of(play: Play) -> Cards:
    return play.cards if isinstance(play, PutDown) else (play.card,)


def _check_card(name: str, card: object) -> None:
    if not isinstance(card, str) or (card not in RANK and card != JOKER):
        wanted = "a card such as '7h', '10s', 'Qd' or 'joker'"
        raise mistake(name, wanted, card, right_type=isinstance(card, str))
