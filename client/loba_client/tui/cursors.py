"""Where the terminal's cursors and scrolls are. The model knows nothing of them."""

from weakref import WeakKeyDictionary

from loba_client.model.dialogs import Menu, Page
from loba_client.model.places import InLobby
from loba_protocol.lobby import TableRow


class Cursors:
    def __init__(self) -> None:
        self.log_scroll = 0  # in entries, from the newest
        self.log_step = 0  # a screenful of entries as last drawn, or 0 if there are no older ones
        self.hidden_lines = 0  # of the page as it was last drawn
        self.table: int | None = None  # a number, not a row: rows move under the cursor
        self.positions: WeakKeyDictionary[Menu | Page, int] = WeakKeyDictionary()

    def item(self, menu: Menu) -> int:
        return min(self.positions.get(menu, menu.proposed), len(menu.items()) - 1)

    def top(self, page: Page, hidden_lines: int) -> int:
        return min(self.positions.get(page, 0), hidden_lines)

    def pointed(self, lobby: InLobby) -> TableRow | None:
        return lobby.session.listing.tables.get(self.table or -1) or next(iter(lobby.rows), None)

    def scroll_page(self, page: Page, lines: int) -> None:
        self.positions[page] = max(0, self.top(page, self.hidden_lines) + lines)

    def scroll_log(self, entries: int, length: int) -> None:
        self.log_scroll = max(0, min(self.log_scroll + entries, length - 1))
