"""Keeping a score with a `Club`'s peers."""

FACE = {"number_cards": "face", "limit": 50}


def pad_of(peer, number=None):
    return [each for each in peer.all("pad") if number in (None, each["pad"])][-1]


def about(peer, number=None):
    return {key: pad_of(peer, number)[key] for key in ("pad", "version")}


async def write(peer, *points, number=None, pad=None, **hand):
    """The answer. The next hand, unless a `number` is given."""
    number = number or len(pad_of(peer, pad)["written"]["hands"]) + 1
    hand = {"points": points, **hand}
    return await peer.ask("write_hand", **about(peer, pad), number=number, hand=hand)


async def written_game(keeper, players, *hands, **rules):
    """The number of its result."""
    await keeper.do("open_pad", players=players, rules=FACE | rules)
    for points in hands:
        assert (await write(keeper, *points))["type"] == "ok"
    await keeper.do("end_pad", **about(keeper))
    return keeper.last("pad_closed")["game"]


async def correct(organizer, game, number, *points):
    await organizer.do("correct_result", game=game)
    assert (await write(organizer, *points, number=number))["type"] == "ok"
    await organizer.do("end_pad", **about(organizer))


async def figures(peer, *columns, **page):
    leaders = (await peer.fetch("get_club", **page))["leaders"]
    return [(row["name"], *(row[column] for column in columns)) for row in leaders]


async def debts(peer):
    found = (await peer.fetch("get_club", kind="all", part="debts"))["debts"]
    return {(each["payer"], each["payee"], each["chips"]) for each in found}
