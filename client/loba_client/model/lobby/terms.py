"""A table's stake and hints, which a player is shown, and accepts, before being in for them."""

from collections.abc import Callable

from loba_client.model.actions import Action
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.model.session.listing import terms_phrase
from loba_client.texts import Phrase, Words
from loba_protocol.lobby import Terms


def after_accepting(
    context: Context, terms: Terms, go_on: Callable[[], object], title: Words = ""
) -> Callable[[], object]:
    if terms == Terms():
        return go_on
    accept = Action("accept", go_on, Phrase("terms.accept", terms=terms_phrase(terms)))
    return lambda: choose(context, title or Phrase("terms.title"), [accept], terms_sentence(terms))


def terms_sentence(terms: Terms) -> Words:
    stake = Phrase("terms.about_stake", n=terms.stake) if terms.stake else ""
    hints = Phrase("terms.about_hints") if terms.hints else ""
    both = Phrase("hint.joined", first=stake, then=hints)
    return both if stake and hints else stake or hints or Phrase("rule.stake_none")
