"""Players who know only what is on their page. They make the first play that it proposes."""

NEXT_STEP = """() => {
    const found = (selector) => document.querySelector(selector);
    const { offline, scene, stamp } = document.documentElement.dataset;
    const main = found(".buttons:not([inert]) .main")?.dataset.do;
    const step = offline === "true" ? null
        : found(".winner") ? "over"
        : ["ready", "reenter", "take_over"].includes(main) ? main
        : scene !== "table" || !found("#status.mine") ? null
        : found(".proposal") ? "play"
        : found("#stock.lit") ? "draw" : "discard";
    const cards = [...document.querySelectorAll(".hand .face")];
    const card = Math.max(0, cards.findLastIndex((each) => !each.matches(".suit-joker")));
    return step && { step, stamp, card };
}"""


class Tapper:
    def __init__(self, phone):
        self.phone = phone
        self.steps = []  # each with the number of frames that had come before it

    async def play_to_the_end(self):
        while await self.make_a_move() != "over":
            pass

    async def make_a_move(self):
        due = await self.phone.wait(NEXT_STEP)
        self.steps.append((step := due["step"], len(self.phone.frames)))
        if step == "discard":
            await self.discard(due["card"])
        elif step in ("draw", "play"):
            await getattr(self, step)()
        elif step != "over":
            await self.go_on(step)
            await self.phone.find(step).wait_for(state="hidden")
        if step in ("draw", "play", "discard"):
            await self.phone.wait(
                f"() => document.documentElement.dataset.stamp != '{due['stamp']}'"
            )
        return step

    async def draw(self):
        await self.phone.page.tap("#stock")

    async def play(self):
        await self.phone.tap("propose:0")
        await self.phone.tap("play")

    async def discard(self, card):
        await self.phone.tap(f"card:{card}")
        await self.phone.page.wait_for_selector("#pile[data-lit]")
        await self.phone.page.tap("#pile")

    async def go_on(self, step):
        await self.phone.tap(step)


class Dragger(Tapper):
    async def draw(self):
        await self.phone.drag("#stock", ".hand .card")

    async def play(self):
        await self.phone.drag(".proposal", ".melds")

    async def discard(self, card):
        await self.phone.drag(f'[data-do="card:{card}"]', "#pile")


class KeyPresser(Tapper):
    async def draw(self):
        await self.phone.page.keyboard.press("s")

    async def play(self):
        await self.phone.page.keyboard.press("Tab")
        await self.phone.find("play").wait_for()
        await self.phone.page.keyboard.press("Enter")

    async def discard(self, card):
        await self.phone.page.keyboard.type(f"{(card + 1) % 10}x")

    async def go_on(self, step):
        await self.phone.page.keyboard.press("y" if step == "reenter" else "Enter")
