"""A mark that changes whenever the same tap could come to mean something else."""

from zlib import crc32

from loba_client.model.client import Client
from loba_client.model.dialogs import Menu, Page
from loba_client.model.play.playing import Playing
from loba_client.model.table import prompts
from loba_client.texts import Texts
from loba_common.scoring import reentry_total


def stamp_of(client: Client, texts: Texts, hints_heard: int) -> str:
    dialog, place = client.dialog, client.place
    view, table = place.session.view, place.session.table
    prompt = (asked := prompts.current(client)) and asked.about
    seen: list[object] = [type(place), table and (table.table, table.game), prompt]
    if client.question:
        seen.append(texts(client.question.label))
    if isinstance(dialog, Menu) and dialog.form:
        # A typed number arrives just ahead of the tap that ends it, which must still count.
        # It may change the counts in the labels, and add the last item.
        seen += [id(dialog), [a.name for a in dialog.items() if a.name != "reset"]]
    elif isinstance(dialog, Menu | Page):
        listed = dialog.items() if isinstance(dialog, Menu) else dialog.actions()
        seen += [id(dialog), [(a.name, texts(a.label)) for a in listed]]
    elif dialog is None and view and table:
        seen += [view.hand_no, view.my_turn and view.seq, hints_heard]
        if isinstance(place, Playing):
            seen.append(place.selection.hand.cards)
        elif view.seat in view.offers:
            seen.append(reentry_total(table.rules, view.scores, view.out))
    return f"{crc32(repr(seen).encode()):x}"
