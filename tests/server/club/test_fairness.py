"""Random acts of players, hosts and watchers, held to the rule that chips are nobody's to move.

Apart from playing their cards, nothing that one player does changes what another owes or is owed,
or ends their game. The books here are kept from the requests alone, apart from the server's.
"""

from collections import Counter
from random import Random

import trio

from tests.support.club import open_club
from tests.support.night import back, guest

NAMES = ("Ana", "Beto", "Caro", "Dani", "Eva")
STAKE = 10
RULES = {"stake": STAKE, "number_cards": "face", "limit": 45, "max_hands": 4, "max_reentries": 1}
FOR_A_HOST = ["answer_ask"] * 4 + ["remove", "readmit", "give_seat", "stand_in", "rematch", "start"]
ACTS = ["play"] * 50 + ["join", "agree", "ask_seat", "watch", "back"] * 3 + FOR_A_HOST * 2
ACTS += ["drop", "leave", "stop", "keep", "resume", "accept_terms", "reenter"] * 2
ACTS += ["hint", "pay", "unpay", "restart", "wait"]


class Book:
    """Of one game: who staked each seat and from which hand, who gave up, and who would stop."""

    def __init__(self, table):
        self.table, self.game = table, table.game
        self.stakers, self.gave_up, self.agreed = {}, set(), set()

    def follow(self):
        self.game = game = self.table.game
        for seat, (name, chair) in enumerate(
            zip(self.table.names, self.table.setup.chairs, strict=True)
        ):
            if name in NAMES and chair.level is None:
                self.stakers.setdefault(seat, (name, len(game.sheet)))
                self.gave_up.discard(name if self.stakers[seat][0] == name else "")
        if self.table.poll is None:
            self.agreed = set()

    @property
    def still_in(self):
        seats = {*self.game.seats_in, *self.game.offers}
        return {name for seat, (name, _) in self.stakers.items() if seat in seats} - self.gave_up

    def due(self, game):
        """What each person should be owed for it."""
        paid = {
            seat: STAKE * (1 + game.reentries[seat])
            for seat, (_, since) in self.stakers.items()
            if any(row.points[seat] is not None for row in game.sheet[since:])
        }
        won = [s for s in game.winners if s in paid and self.stakers[s][0] not in self.gave_up]
        due = Counter({self.stakers[seat][0]: -chips for seat, chips in paid.items() if won})
        for chip in range(sum(paid.values()) if won else 0):
            due[self.stakers[won[chip % len(won)]][0]] += 1
        return due


class Night:
    def __init__(self, club, seed):
        self.club, self.random = club, Random(seed)
        self.peers, self.books, self.seen, self.planned = {}, {}, Counter(), []

    async def debts(self):
        standings = await self.clerk.fetch("get_standings")
        assert sum(row["chips"] for row in standings["all_time"]) == 0
        return standings

    async def act(self, name, act):
        """Gives whether it was granted."""
        peer, choose, club = self.peers[name], self.random.choice, self.club
        table = club.tables.get(club.user(name).table) if not peer.hung_up else None
        number, seat = choose(list(club.tables)), choose(range(3))
        if table and act in ("give_seat", "stand_in"):
            seat = choose([table.seat_of[each] for each in table.attendance.away_since] or [seat])
        others = [*(user.name for user in table.watchers), *peer.table["removed"]] if table else []
        other, standings = choose(others or NAMES), await self.debts()
        debt, ending = (
            choose(standings["debts"] or [{}]),
            table and table.poll and table.poll.ending,
        )
        request = {
            "ask_seat": {"seat": choose([seat, None])},
            "answer_ask": {"name": other, "accept": True},
            "accept_terms": {"terms": {"stake": STAKE, "hints": True}},
            "give_seat": {"seat": seat, "name": other},
            "readmit": {"name": other},
            "reenter": {"accept": True},
            "pay": {"type": "mark_paid", **debt},
            "unpay": {"type": "undo_paid", **choose(standings["paid_debts"] or [{}])},
            "agree": {"type": "vote", "ending": ending or "stop", "agree": True},
            **{each: {"type": "propose", "ending": each} for each in ("stop", "keep")},
            **{each: {"table": number} for each in ("join", "watch")},
            **{each: {"seat": seat} for each in ("remove", "stand_in")},
        }.get(act, {})
        book = table and table.playing and self.books.get(table.setup.game)
        if act == "restart":
            await club.restart()
            self.clerk = await back(club, self.clerk)
            for each in self.peers.values():
                each.hang_up()
            for each in self.books.values():
                each.table = club.tables[each.table.number]
        elif act == "wait":
            await trio.sleep(choose([1, 61]))
        elif act == "drop":
            peer.drop()
        elif peer.hung_up:
            self.peers[name] = await back(club, peer)
        elif act == "play" and book and not table.setup.kept and peer.awaited:
            while table.playing and peer.awaited and peer.seat not in peer.state["offers"]:
                await peer.move()
        elif act == "play" and book:
            await trio.sleep(3)
        elif act != "play":
            owns = book and name in book.still_in and club.id_of(name) in table.seat_of
            leaves = owns and act == "leave" and not table.setup.kept
            # For the last one there, with nobody else still in, leaving is a stop.
            if leaves and (book.still_in - {name} or len(table.seat_of) > 1):
                book.gave_up.add(name)
            if book and request.get("ending") == "stop":
                book.agreed.add(name)
            reason = await peer.refusal(**{"type": act} | request)
            assert reason != "internal"
            self.seen[act] += reason is None
            return request if reason is None else None
        return None

    async def deal(self):
        """Whoever is free sits down to a new game."""
        for name, peer in self.peers.items():
            peer = self.peers[name] = await back(self.club, peer)
            await peer.ask("leave")
        host, *others = self.random.sample(list(self.peers.values()), self.random.choice([2, 3]))
        await host.do("create", rules=RULES, hints=True)
        for peer in others:
            await peer.do("join", table=host.table["table"])
        if self.random.random() < 0.4:
            await host.do("add_bot", level="easy")
        await host.do("start")
        self.seen["start"] += 1
        table = self.club.tables[host.table["table"]]
        self.books.setdefault(table.setup.game, Book(table)).follow()

    def somebody_for(self, act):
        """As a rule one for whom it could work, or little would ever happen."""
        table = self.random.choice(list(self.club.tables.values()))
        awaited = {table.names[seat] for seat in table.game.awaited} if table.game else ()
        likely = {
            "play": awaited,
            "reenter": awaited,
            "ask_seat": {user.name for user in table.watchers},
            "drop": table.names,
            **dict.fromkeys(("agree", "stop", "keep", "resume", "accept_terms"), table.names),
            **dict.fromkeys(FOR_A_HOST, (self.club.server.people.name_of(table.host),)),
        }.get(act, ())
        likely = [name for name in NAMES if name in likely and self.random.random() < 0.9]
        return self.random.choice(likely or NAMES)

    async def step(self):
        if not (self.books or (self.club.tables and self.random.random() < 0.97)):
            await self.deal()
        act = self.planned.pop() if self.planned else self.random.choice(ACTS)
        if act == "stop" and self.random.random() < 0.4:  # give it a chance before the hand ends
            self.planned = ["wait", "wait", "agree", "agree", self.random.choice(["drop", "agree"])]
        elif act == "drop" and not self.planned and self.random.random() < 0.3:
            self.planned = ["give_seat", "watch", "wait"]
        name = self.somebody_for(act)
        before = await self.debts()
        granted = await self.act(name, act)
        await self.club.synced()
        due, players = Counter(), set()
        for number, book in list(self.books.items()):
            table, was = book.table, book.game
            live = table.number in self.club.tables and table.setup.game == number
            game = table.game if table.setup.game == number else None
            for seat, (staker, _) in book.stakers.items():
                paid_more = game and game.reentries[seat] > was.reentries[seat]
                assert not paid_more or (staker, act) == (name, "reenter")
            if live and table.playing:
                continue
            if game is None or game.winner is None or game.stopped:
                assert book.still_in <= {name} | book.agreed, "their game was ended for them"
            if game and game.winner is not None:
                due.update(book.due(game))
                players |= {staker for staker, _ in book.stakers.values()}
                self.seen["stopped" if game.stopped else "played out"] += 1
            del self.books[number]
        for table in self.club.tables.values():
            if table.playing:
                self.books.setdefault(table.setup.game, Book(table)).follow()
        if act in ("pay", "unpay") and granted:
            assert granted["payee"] == name
            chips = granted["chips"] * (1 if act == "pay" else -1)
            due.update({granted["payer"]: chips, name: -chips})
            players |= {granted["payer"], name}
        after = await self.debts()
        due.update(balances(before))
        assert {k: v for k, v in balances(after).items() if v} == {
            k: v for k, v in due.items() if v
        }
        assert untouched(after, players) == untouched(before, players)


def balances(standings):
    owed = Counter()
    for debt in standings["debts"]:
        owed.update({debt["payee"]: debt["chips"]})
        owed.subtract({debt["payer"]: debt["chips"]})
    return owed


def untouched(standings, players):
    return [debt for debt in standings["debts"] if not {debt["payer"], debt["payee"]} <= players]


async def test_nobody_moves_anothers_chips_or_ends_their_game(tmp_path, clock):
    seen = Counter()
    for seed in range(8):
        async with open_club(tmp_path / str(seed)) as club:
            night = Night(club, seed)
            night.clerk = await guest(club, "Clerk")
            night.peers = {name: await guest(club, name) for name in NAMES}
            for _ in range(1000):
                await night.step()
        seen += night.seen
    no_requests = {"restart", "wait", "drop", "play"}
    assert {*ACTS, "stopped", "played out"} - no_requests - set(+seen) == set(), seen
