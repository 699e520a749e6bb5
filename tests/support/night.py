"""A club whose guests keep their tokens, and an organizer among them."""

from msgspec.structs import replace

from tests.support.club import play

CODE = "the-organizers-code"
LONG = {"limit": 1000, "number_cards": "face", "stake": 10}


async def guest(club, name, ip="127.0.0.1", **fields):
    peer = await club.enter(name, ip, **{"token": club.tokens.get(name)} | fields)
    club.tokens[peer.name] = peer.token
    return peer


async def back(club, peer, **fields):
    return await guest(club, "", peer.peer_ip, token=peer.token, **fields)


async def organizer(club):
    """Call it first: it restarts the server with a code."""
    await club.restart(organizer_code=CODE)
    return await guest(club, "Olga", organizer=CODE)


async def game(club, *names, bots=0, **rules):
    host, *others = peers = [await guest(club, name) for name in names]
    await host.do("create", rules=LONG | rules)
    for peer in others:
        await peer.do("join", table=host.table["table"])
    for _ in range(bots):
        await host.do("add_bot", level="easy")
    await host.do("start")
    return peers


async def watcher(club, name, host, ip="127.0.0.1"):
    peer = await guest(club, name, ip)
    await peer.do("watch", table=host.table["table"])
    return peer


async def finish_hand(club, peers):
    await play(peers, lambda state: "result" in state)
    await club.synced()


async def agree_to(ending, first, *others):
    await first.do("propose", ending=ending)
    for peer in others:
        await peer.do("vote", ending=ending, agree=True)


def notices(peer):
    return [notice["kind"] for notice in peer.all("notice")]


async def debts(peer, which="debts"):
    return [
        (d["payer"], d["payee"], d["chips"]) for d in (await peer.fetch("get_standings"))[which]
    ]


def put_totals(club, totals, table=1):
    """In memory only, so the game can no longer be replayed."""
    club.tables[table].game = replace(club.tables[table].game, scores=totals)
