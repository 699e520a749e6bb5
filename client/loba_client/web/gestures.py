"""What a drag means: from a card, a pile or a proposed play, to where it was let go."""

from loba_client.model.client import Client
from loba_client.model.play.playing import Playing
from loba_common.melds import MIN_MELD


def drop(client: Client, source: str, target: str) -> None:
    place = client.place
    if not isinstance(place, Playing) or source not in client.actions():
        return
    selection, kind, _, number = place.selection, *source.partition(":")
    onto, _, spot = target.partition(":")
    index = int(spot) if spot.isascii() and spot.isdecimal() and len(spot) < 3 else None
    if kind == "draw" and place.table.rules.turn == "sheet":
        if onto in ("pile", "hand", "card"):
            client.do("draw" if onto == "pile" else "take")  # the second says why not
        return
    if kind == "draw" or (kind == "pile" and onto in ("hand", "card")):
        if place.view.phase == "draw" and onto in ("hand", "card"):
            client.do("draw" if kind == "draw" else "take")
        return
    if kind == "card" and onto in ("hand", "card"):
        last = len(selection.hand.slots) - 1
        selection.hand.move(int(number), last if index is None else min(index, last))
        return
    if kind == "card" and onto == "pile":
        _only(place, int(number))
        client.do("discard")
        return
    if onto not in ("meld", "felt"):
        return
    if kind == "propose":
        client.do(source)
        place.play()
    elif kind == "pile":
        selection.taking = place.view.phase == "draw"
        _put_down(place, index)
    elif kind == "card":
        if not selection.hand.slots[int(number)].chosen:
            selection.toggle(int(number))
        _put_down(place, index, alone=int(number))


def _only(place: Playing, index: int) -> None:
    place.selection.clear()
    place.selection.toggle(index)


def _put_down(place: Playing, meld: int | None, alone: int | None = None) -> None:
    """Cards that are dragged to the felt one by one are gathered, until they make a meld."""
    selection = place.selection
    if meld is None:
        if len(selection.cards) >= MIN_MELD:
            place.play(laying_off=False)
        return
    fits = any(option.onto == meld for option in selection.possible())
    if not fits and any(option.onto is None for option in selection.possible()):
        place.play(laying_off=False)  # a full felt has little room between its melds
        return
    if not fits and alone is not None and not selection.taking:
        _only(place, alone)
    place.play(meld)
