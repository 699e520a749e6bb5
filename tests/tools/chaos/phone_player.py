"""A player on the page, in a real Chromium. All that it knows is what the page shows and keeps."""

import asyncio
import json

from loba_client.texts import Phrase, Texts
from loba_common.moves import Discard, Draw

_ALARM = Texts("en")(Phrase("deals.failed"))
# One look and one tap, in one step, so that both are of the same screen.
_LOOK_AND_TAP = """host => {
  const one = (selector) => document.querySelector(selector);
  const kept = JSON.parse(sessionStorage.getItem("loba.bookmark") ?? "{}");
  const cards = [...document.querySelectorAll(".hand .card")];
  const chosen = cards.filter((card) => card.ariaPressed === "true");
  const main = one("#foot .main");
  let button = null;
  const terms = one('#dialog [data-key="accept"], .note [data-do="agree"]');
  if (terms) {
    button = terms;
  } else if (document.documentElement.dataset.scene === "lobby") {
    const rows = [...document.querySelectorAll(".table-row")];
    button = rows.find((row) => row.innerText.includes(host))?.querySelector(".main");
  } else if (one("#status.mine, #status.refusal")) {
    const meant = { play: true, discard: !one(".proposal") }[main?.dataset.do] ?? !cards.length;
    const spare = cards.filter((_, at) => kept.hand[at] !== "joker");
    button = one("#stock.lit") ?? (meant ? main : null) ?? one(".proposal") ?? chosen[0]
      ?? spare[kept.events_seen % spare.length] ?? cards[0];
  }
  button?.click();
  return {
    ...kept,
    tapped: button?.dataset.do,
    chosen: chosen.map((card) => cards.indexOf(card)),
    finished: Boolean(one(".winner")),
    status: one("#status")?.innerText,
    offline: document.documentElement.dataset.offline,
    stamp: document.documentElement.dataset.stamp,
    asked: one(".question")?.innerText,
  };
}"""


class PhonePlayer:
    def __init__(self, name, host_name):
        self.name = name
        self.game = None
        self.finished = self.at_rest = False
        self.steps = 0  # the different positions that it has tapped on
        self.decided = set()
        self.complaints = []
        self.trouble = None
        self._host_name = host_name

    async def enter(self, browser, address):
        self._phone = await browser.phone(address, name=self.name)

    async def play(self):
        last = None
        while True:
            await self._next_screen()
            seen = self.trouble = await self._phone.page.evaluate(_LOOK_AND_TAP, self._host_name)
            self.game, self.finished = seen.get("game"), seen["finished"]
            self.at_rest = self.finished
            position = self.game, seen.get("hand_no"), tuple(sorted(seen.get("hand", ())))
            if seen["tapped"] in ("draw", "play", "discard"):
                thrown = [seen["hand"][at] for at in seen["chosen"]] or seen["hand"]
                self.decided.add(
                    (*position, thrown[0] if seen["tapped"] == "discard" else seen["tapped"])
                )
                self.steps, last = self.steps + (position != last), position
            assert not seen["asked"], f"{self.name} lost the seat: {seen['asked']}"

    async def _next_screen(self):
        """Or half a second, since the page ignores a tap on what has only just appeared."""
        for _ in range(25):
            await asyncio.sleep(0.02)
            if self._phone.frames:
                break
        frames, self._phone.frames = self._phone.frames, []
        self.complaints += [each for each in frames if _ALARM in json.dumps(each)]


def tap_for(number, game, seat, move):
    """What a phone must have decided, for this move to be made."""
    kind = move.card if isinstance(move, Discard) else "draw" if isinstance(move, Draw) else "play"
    return number, game.hand_no, tuple(sorted(game.hands[seat])), kind
