"""Read cards as people type them."""

import re

from loba_client.texts.charset import on_latin_layout
from loba_common.cards import JOKER, RANKS, SUITS, Card, Cards
from loba_common.refusal import Refusal

_WORDS = {
    "joker|jkr?|comod[ií]n|джокер|[*★🃏]": " joker ",
    "spades?|picas?|пик[аи]?|[♠♤]": "s",
    "hearts?|coraz[oó]n(?:es)?|черв(?:и|ей)|[♥♡❤]": "h",
    "diamonds?|diamantes?|буб(?:ны|ен|и)|[♦♢]": "d",
    "clubs?|tr[eé]bol(?:es)?|треф[ыа]?|[♣♧]": "c",
    r"\bace\b": "a",
    r"\bking\b": "k",
    r"\bqueen\b": "q",
    r"\bjack\b": "j",
    r"\b(?:of|de|and|y|и)\b|[,;+\-\ufe0f]": " ",
}
_RANK = "10|[2-9atjqk]"
_CARD = re.compile(
    rf"\s*(?:(?P<joker>joker)"
    rf"|(?P<rank>{_RANK})(?:(?P<suit>[shdc])|\s+(?P<spaced>[shdc])\b|\b)"
    rf"|(?P<suit_first>[shdc])(?P<rank_last>{_RANK}))"
)


def read_cards(typed: str) -> list[tuple[str, Cards]]:
    """For each card typed, its text and every card that it could mean."""
    text = typed.lower()
    for pattern, short in _WORDS.items():
        text = re.sub(pattern, short, text)
    text = on_latin_layout(text).strip()
    cards = []
    while text:
        if not (match := _CARD.match(text)):
            raise Refusal("not_a_card", word=text.split()[0][:20])
        cards.append((match[0].strip(), _candidates(match)))
        text = text[match.end() :]
    return cards


def _candidates(match: re.Match[str]) -> tuple[Card, ...]:
    if match["joker"]:
        return (JOKER,)
    rank = (match["rank"] or match["rank_last"]).upper().replace("T", RANKS[9])
    suits = match["suit"] or match["spaced"] or match["suit_first"] or SUITS
    a_joker_too = (JOKER,) if rank == "J" and suits == SUITS else ()
    return (*(rank + suit for suit in suits), *a_joker_too)
