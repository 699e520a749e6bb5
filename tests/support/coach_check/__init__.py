"""Reads what the coach says, as a player would, and checks it with none of the coach's code."""

import re
from collections import Counter

from tests.support.coach_check.own_rules import shown
from tests.support.coach_check.reasons import CHECKS, read
from tests.support.coach_check.table import CARD, Outcome, Table, cards_in

_TURN = r"(Hint|Best|Next best|About as good|Mistake|Big mistake): (.*?)(?: \(.*\))?"


def check(game, names, english, hands):
    """Gives the kinds of sentence that it read. `hands` are what the turns meant really keep."""
    at, turns, reasons = Table(game, names), {}, []
    for sentence in english.removesuffix(".").split(". "):
        if turn := re.fullmatch(_TURN, sentence):
            turns[turn[1] in ("Hint", "Best")] = turn[2]
        else:
            reasons.append(sentence)
    assert len(reasons) <= 2 and (reasons or "About as good" in english), english
    if instead := re.fullmatch(f"(throw {CARD}) instead of ({CARD})", turns.get(False, "")):
        assert turns[True].endswith(f"throw {instead[2]}"), english
        turns[False] = turns[True].removesuffix(f"throw {instead[2]}") + instead[1]
    bests, others = at.outcomes(turns[True]), [Outcome(at.hand, at.melds, at.opened)]
    others = at.outcomes(turns[False]) if False in turns else others
    for outcome, hand in zip((bests[0], others[0]), hands, strict=False):
        assert sorted(outcome.kept) == sorted(shown(hand)), english
    for sentence in reasons:
        key, blanks = read(sentence)
        true = any(CHECKS[key](at, best, other, *blanks) for best in bests for other in others)
        assert true, f"False: {sentence}\n{english}\nhand {at.hand}, on {at.top} and {at.melds}"
        yield key


def particulars(text):
    """The cards and numbers of each sentence, which no translation may change."""
    sentences = re.split(r"\. ", text)
    return [Counter([*cards_in(s), *re.findall(r"\d+", re.sub(CARD, "", s))]) for s in sentences]
