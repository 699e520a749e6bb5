"""Put a page that has come back where it was, and work out what it missed."""

from loba_client.model.client import Client
from loba_client.model.play.playing import Playing
from loba_client.model.session import narration
from loba_client.model.session.narration import Entry
from loba_client.texts import Phrase
from loba_client.web.kept import Bookmark, RecentChat
from loba_common.events import Drew

KEPT_CHAT = 30


def bookmark_of(client: Client) -> Bookmark:
    session, place = client.session, client.place
    if session.table is None:
        return Bookmark()
    return Bookmark(
        table=session.table.table,
        watching=session.table.you is None,
        kept=session.table.kept,
        game=session.table.game,
        hand_no=session.view.hand_no if session.view else 0,
        events_seen=len(session.events),
        hand=place.selection.hand.cards if isinstance(place, Playing) else (),
    )


def recent_chat(client: Client) -> RecentChat:
    table = client.session.table
    return RecentChat(table.table if table else None, tuple(client.session.chat)[-KEPT_CHAT:])


def catch_up(client: Client, mark: Bookmark, chat: RecentChat) -> list[Entry]:
    """Call it once the server has told all about the place."""
    session, now = client.session, bookmark_of(client)
    said = [line for line in session.chat if line not in chat.lines]
    if chat.table == now.table:  # the server keeps none of the lobby's, and loses all in a restart
        session.recall(chat.lines)
    if now.table != mark.table:
        return [Entry(Phrase("left.lost"))] if mark.hand and not now.table else []
    missed, seen = [], 0
    if (now.game, now.hand_no) == (mark.game, mark.hand_no):
        seen = mark.events_seen
        if isinstance(client.place, Playing):
            client.place.selection.hand.put_in_order(mark.hand)
    elif now.game == mark.game:
        missed.append(Entry(Phrase("web.missed_hand", n=mark.hand_no)))
    if (view := session.view) and session.table and session.table.memory_aids:
        events = (event for event in session.events[seen:] if not isinstance(event, Drew))
        missed += (narration.told(event, session.names, view.seat, None) for event in events)
    return missed + list(map(narration.said, said))
