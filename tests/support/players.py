"""Players who know only what is on their screens. They do what the coach says."""

_HINT = r"(?:Hint|Then): (?:throw (\S+)|.*?) \(press (\w+)\)"
_LABELS = {"s": "Stock [▒│]", "d": r"Discard [\[│]", "Enter": "Enter (meld|lay off)"}
_PROMPTS = r"(Your turn\. Draw|hint\. Your turn)|(Enter go on)|(n stay out)|(b lobby)"


async def sit_down_together(ana, beto):
    await ana.until("open the first table")
    await ana.press("enter down 1 enter down 5 enter")  # one hand, for 5 chips
    await ana.press("down enter down down down down enter down down right enter")  # with hints
    await beto.until("Table 1, basic")
    await beto.press("enter")
    await beto.until("Accept: stake 5, hints on")
    await beto.press("down enter")
    await beto.until("Waiting for Ana")
    await beto.type("tready\r\r")  # which also shows that his randomness for the deal has arrived
    await ana.until("» Beto: ready")
    await ana.press("enter")
    for each in (ana, beto):
        await each.until("in hand: ")


class Typist:
    def __init__(self, display):
        self.display = display

    async def use(self, key, label):
        await self.display.press(key)

    async def throw(self, card):
        await self.use("x", "x discard")

    async def play_to_the_end(self):
        while not (prompt := await self.display.until(_PROMPTS))[4]:
            if prompt[1]:
                await self.play_a_turn()
            else:
                await self.use("enter" if prompt[2] else "n", prompt[0])
                await self._until_gone(prompt[0])

    async def play_a_turn(self):
        last = False
        while not last:
            if "Then: " not in self.display.text:
                await self.use("h", "h hint")
            said, thrown, key = (await self.display.until(_HINT)).group(0, 1, 2)
            # Cards that are not chosen have their tops on this row.
            last = thrown or "╭" not in self.display.lines[16]
            if thrown:
                await self.throw(thrown)
            else:
                await self.use(key.lower(), _LABELS[key])
            await self._until_gone(said)

    async def _until_gone(self, text):
        await self.display.until(lambda: text not in self.display.text)


class Clicker(Typist):
    async def use(self, key, label):
        await self.display.click(label)
        await self.display.answered()

    async def throw(self, card):
        await self.display.click("Esc clear")
        await self.display.click(card, slice(15, 19))
        await self.use(None, r"Discard [\[│]")
