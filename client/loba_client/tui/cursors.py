"""Where the terminal's cursors and scrolls are. The model knows nothing of them."""

from weakref import WeakKeyDictionary

from loba_client.model.actions import Action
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
        self._links: WeakKeyDictionary[Page, int] = WeakKeyDictionary()
        self._link_moved = False

    def item(self, menu: Menu) -> int:
        return min(self.positions.get(menu, menu.proposed), len(menu.items()) - 1)

    def top(self, page: Page, hidden_lines: int) -> int:
        """A scorepad opens on its latest hands."""
        usual = hidden_lines if page.name.startswith("pad:") else 0
        return min(self.positions.get(page, usual), hidden_lines)

    def point(self, menu: Menu, index: int) -> None:
        if menu.keypad:
            menu.proposed = index
        else:
            self.positions[menu] = index

    def link(self, page: Page) -> Action | None:
        links = page.links
        return links[min(self._links.get(page, 0), len(links) - 1)] if links else None

    def step_link(self, page: Page, by: int) -> None:
        """Past the first or the last, the page scrolls on."""
        wanted = self._links.get(page, 0) + by
        if wanted in range(len(page.links)):
            self._links[page], self._link_moved = wanted, True
        else:
            self.scroll_page(page, by)

    def bring_into_sight(self, page: Page, lines: list[int], height: int) -> None:
        if self._link_moved and lines:
            self.positions[page] = min(
                max(self.positions.get(page, 0), lines[-1] + 1 - height), lines[0]
            )
        self._link_moved = False

    def pointed(self, lobby: InLobby) -> TableRow | None:
        rows = lobby.rows
        return next((row for row in rows if row.table == self.table), rows[0] if rows else None)

    def scroll_page(self, page: Page, lines: int) -> None:
        self.positions[page] = max(0, self.top(page, self.hidden_lines) + lines)

    def scroll_log(self, entries: int, length: int) -> None:
        self.log_scroll = max(0, min(self.log_scroll + entries, length - 1))
