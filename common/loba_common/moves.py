"""What a player can do. These records are also the requests on the wire and the stored journal."""

from typing import Literal, TypeAlias

from msgspec import Struct

from loba_common.cards import Card, Cards
from loba_common.melds import End


class _Move(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Draw(_Move, frozen=True, tag="draw"):
    source: Literal["stock", "discard"]


class PutDown(_Move, frozen=True, tag="meld"):
    cards: Cards
    take: bool = False


class LayOff(_Move, frozen=True, tag="lay_off"):
    meld: int
    card: Card
    end: End | None = None
    take: bool = False


class Discard(_Move, frozen=True, tag="discard"):
    card: Card


class Undo(_Move, frozen=True, tag="undo"):
    pass


class Ready(_Move, frozen=True, tag="ready"):
    pass


class Reenter(_Move, frozen=True, tag="reenter"):
    accept: bool


Play: TypeAlias = PutDown | LayOff
TurnMove: TypeAlias = Draw | PutDown | LayOff | Discard | Undo
Move: TypeAlias = TurnMove | Ready | Reenter


def cards_of(play: Play) -> Cards:
    return play.cards if isinstance(play, PutDown) else (play.card,)
