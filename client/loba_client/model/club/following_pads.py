"""A scorepad opens when it becomes the player's own, and gives way to its result."""

from loba_client.model.club.result import open_result
from loba_client.model.scorepad.page import is_shown, open_pad
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.scorepads import PadClosed, PadInfo


def follow_pad(context: Context, news: PadInfo | PadClosed) -> None:
    session = context.session
    shown = is_shown(context, news.pad)
    known = news.pad in context.own_pads
    context.own_pads.discard(news.pad)
    if isinstance(news, PadClosed):
        if shown:
            context.close_all()
        if news.game and (shown or (known and not context.dialog and not session.table)):
            open_result(context, news.game)
        elif (shown or known) and not context.warning:
            context.advice = Phrase("refusal.no_such_pad")
    elif news.keeper == session.name or (news.tournament and session.name in news.players):
        context.own_pads.add(news.pad)
        busy = session.table and session.table.status != "finished" and context.venue != "solo"
        if not (known or shown or busy):
            open_pad(context, news.pad)
