"""A tournament in a `Club`, and made-up results for the parts that need no table."""

import trio

from loba_common.rules import Rules
from loba_common.state import SheetRow
from loba_server.club.results import FinishedGame, Finisher, Outcome

CODE = "abcd-2345"
NAMES = ("Ana", "Beto", "Caro", "Dani", "Eva", "Fede", "Gabi", "Hugo", "Inés", "Juan")


class TournamentRoom:
    """The first player is the organizer."""

    def __init__(self, club):
        self.club = club
        self.peers = {}

    @classmethod
    async def opened(cls, club, players=4, names=NAMES, **plan):
        if not club.online:
            await club.restart(organizer_code=CODE)
        room = cls(club)
        for name in names[:players]:
            await room.enter(name)
        plan = {"rounds": 2, "hands": 1, "rules": {"number_cards": "face"}} | plan
        await room.organizer.do("open_tournament", **plan)
        for peer in room.peers.values():
            await peer.do("sign_up")
        return room

    @property
    def organizer(self):
        return next(iter(self.peers.values()))

    @property
    def news(self):
        return self.organizer.last("tournament")

    def entry(self, name):
        return next(entry for entry in self.news["standings"] if entry["name"] == name)

    async def enter(self, name):
        known = {"token": self.peers[name].token} if name in self.peers else {}
        code = {"organizer": CODE} if name == next(iter(self.peers), name) else {}
        self.peers[name] = await self.club.enter(name, **known, **code)
        return self.peers[name]

    async def restart(self):
        await self.club.restart()
        for name in [name for name, peer in self.peers.items() if not peer.hung_up]:
            await self.enter(name)

    async def step(self, *steps):
        for step in steps:
            await self.organizer.do("run_tournament", step=step)

    async def play(self, until="break", idle=()):
        """Move for everybody who is connected, until a stage is reached or a function says so."""
        for _ in range(20_000):
            if until() if callable(until) else self.news["stage"] == until:
                return
            movers = (p for name, p in self.peers.items() if name not in idle and _has_to_move(p))
            await (mover.move() if (mover := next(movers, None)) else trio.sleep(0.5))
        raise AssertionError(f"the tournament is stuck: {self.news}")


def _has_to_move(peer):
    latest = next((f for f in reversed(peer.heard) if f["type"] in ("state", "left")), {})
    return not peer.hung_up and latest.get("type") == "state" and peer.awaited


def finished(totals, game=1, stake=0, bots=()):
    """A game of one hand, from each player's total. The lowest win, and share the pot."""
    winners = [who for who in totals if totals[who] == min(totals.values())]
    pot = stake * len(totals)

    def finisher(who, total):
        won, person = who in winners, None if who in bots else who
        share = (pot + len(winners) - 1 - winners.index(who)) // len(winners) if won else 0
        return Finisher(person, str(who), who in bots, won, total, 1, total, 0, share - stake)

    players = tuple(finisher(*each) for each in totals.items())
    sheet = (SheetRow(tuple(totals.values()), tuple(totals.values())),)
    outcome = Outcome("basic", Rules(stake=stake), pot, sheet, stopped=True)
    return FinishedGame(game, game, 1, outcome, players)
