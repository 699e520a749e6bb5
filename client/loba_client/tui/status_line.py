"""The model's status, with what only the terminal knows: its cursors and its keys."""

from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.places import InLobby
from loba_client.model.play.playing import Playing
from loba_client.model.table import prompts
from loba_client.texts import Phrase, Words
from loba_client.tui.bindings import CARD_KEYS
from loba_client.tui.cursors import Cursors


def status_line(client: Client, cursors: Cursors) -> list[Words]:
    session, dialog, place = client.session, client.dialog, client.place
    if (asked := client.question) and asked.why and not (asked.required or client.notice):
        return list(asked.why)
    prompt = None if dialog or client.question else prompts.current(client)
    if prompt and not (client.notice or client.advice):
        just_asked = getattr(client.warning, "key", None) == prompt.words.key
        if prompt.about == prompts.PIN_OFFER and (just_asked or not client.warning):
            return [*place.status()[:1], prompt.words]  # who has won matters more
        if just_asked or not (client.warning or (session.view and session.view.my_turn)):
            yes_or_no = prompt.no.name != "later"
            return [prompt.words, Phrase("claim.key")] if yes_or_no else [prompt.words]
    if client.notice or client.advice or client.warning or (session.trouble and not dialog):
        return client.status()
    if client.question and client.question.chat and session.awaited:
        return [Phrase("status.chatting")]
    if session.stood_in_for:
        return [Phrase("status.stood_in")]
    if isinstance(dialog, Menu):
        return [dialog.items()[cursors.item(dialog)].about or dialog.about]
    if isinstance(dialog, Page):
        return [Phrase("status.awaited") if session.awaited else dialog.prompt()]
    if isinstance(dialog, Replay):
        return dialog.status()
    if (
        isinstance(place, InLobby)
        and not place.tournament_lines
        and (row := cursors.pointed(place))
    ):
        if row.table in session.pads:
            return [Phrase("lobby.pad", n=row.table)]
        return [Phrase("lobby.join" if place.may_sit(row) else "lobby.watch", n=row.table)]
    status = place.status()
    if isinstance(place, Playing) and isinstance(step := status[0], Phrase):
        slots = zip(CARD_KEYS, place.selection.hand.slots, strict=False)
        keys = {slot.card: key for key, slot in slots if not slot.chosen}  # one of two twins
        if step.key == "do.choose" and isinstance(missing := step.data["cards"], tuple):
            step.data["keys"] = " ".join(key for card, key in keys.items() if card in missing)
    return status
