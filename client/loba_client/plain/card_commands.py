"""The commands of a turn: choose the cards that were typed, and use the model's action."""

import re
from collections.abc import Callable
from functools import partial
from string import ascii_lowercase

from loba_client.model.actions import Action
from loba_client.model.client import Client
from loba_client.model.dialogs import Menu
from loba_client.model.play.play_options import swap_options
from loba_client.model.play.playing import Playing
from loba_client.plain.typed_cards import read_cards
from loba_client.texts import Phrase
from loba_client.texts.charset import on_latin_layout
from loba_common.cards import Cards, without
from loba_common.refusal import Refusal


def take(client: Client, typed: str) -> None:
    place = _my_turn(client)
    selection, view = place.selection, place.view
    if view.phase != "draw" or not view.discard:
        client.do("take")
        return

    def play(cards: Cards) -> None:
        if cards not in ((), (view.discard,)):
            selection.choose(cards, taking=True)
            place.play()
        elif selection.rules.take != "free" and selection.suggestions:
            place.offer(selection.suggestions)
        else:
            client.do("take")

    _with_cards(client, read_cards(typed), (*view.hand, view.discard), play)
    return


def meld(client: Client, typed: str) -> None:
    _play(client, typed, None, laying_off=False)


def lay(client: Client, typed: str) -> None:
    _play(client, *_cards_and_meld(typed), laying_off=True)


def swap(client: Client, typed: str) -> None:
    place, (named, onto) = _my_turn(client), _cards_and_meld(typed)

    def play(cards: Cards) -> None:
        if len(cards) != 1:
            raise Refusal("name_the_swap")
        place.offer(swap_options(place.selection.rules, place.selection.view, cards[0], onto))

    _with_cards(client, read_cards(named), place.view.hand, play)


def sheet_move(client: Client, name: str) -> None:
    if _my_turn(client).table.rules.turn != "sheet":
        raise Refusal("sheet_only")
    client.do(name)


def discard(client: Client, typed: str) -> None:
    place = _my_turn(client)

    def throw(cards: Cards) -> None:
        if len(cards) != 1:
            raise Refusal("name_one_card")
        place.selection.choose(cards)
        client.do("discard")

    _with_cards(client, read_cards(typed), place.view.hand, throw)


def _cards_and_meld(typed: str) -> tuple[str, int | None]:
    parts = re.fullmatch(r"(?:off\s+)?(.*?)(?:\s+(?:on|in|en|на|в)\s+(\w))?", typed, re.IGNORECASE)
    cards, letter = parts.groups() if parts else ("", None)
    return cards, ascii_lowercase.find(on_latin_layout(letter)) if letter else None


def _play(client: Client, typed: str, onto: int | None, *, laying_off: bool) -> None:
    place = _my_turn(client)

    def play(cards: Cards) -> None:
        if not cards:
            raise Refusal("name_cards")
        place.selection.choose(cards)
        place.play(onto, laying_off=laying_off)

    _with_cards(client, read_cards(typed), place.view.hand, play)


def _my_turn(client: Client) -> Playing:
    """Refuses before anything is asked about the cards."""
    if not (isinstance(client.place, Playing) and client.place.view.my_turn):
        raise client.place.refusal("play")
    return client.place


def _with_cards(
    client: Client, named: list[tuple[str, Cards]], held: Cards, then: Callable[[Cards], None]
) -> None:
    """Asks about each word that could mean more than one of the cards held."""
    certain = tuple(options[0] for _, options in named if len(options) == 1)
    rest = without(held, certain)
    vague = next((index for index, (_, options) in enumerate(named) if len(options) > 1), None)
    if vague is None:
        then(certain)
        return
    word, options = named[vague]

    def settle(card: str) -> None:
        _with_cards(client, [*named[:vague], (word, (card,)), *named[vague + 1 :]], held, then)

    items = [Action(card, partial(settle, card), card) for card in options if card in rest]
    if not items:
        raise Refusal("card_not_held", card=word.upper())
    if len(items) == 1:
        settle(items[0].name)
        return
    title = Phrase("plain.which_card", word=word.upper())
    client.open(Menu("card", title, lambda: items, basis=lambda: client.session.view))
    return
