"""A past game: the table, and under it the hands."""

from loba_client.model.club.replay import Replay
from loba_client.model.play.hand import in_order
from loba_client.model.session.memory_aids import memory_aids
from loba_client.texts import Phrase, Words
from loba_client.tui.screens.canvas import Area, Canvas
from loba_client.tui.screens.scene import Scene
from loba_client.tui.screens.table import draw_table
from loba_common.view import view_of
from loba_protocol.limits import NAME_CELLS
from loba_protocol.tables import Player


def replay_facts(replay: Replay) -> list[Words]:
    facts: list[Words] = [Phrase("replay.title", game=replay.number, n=replay.game.hand_no)]
    facts.append(Phrase(f"pace.{replay.pace}"))
    if replay.following is not None:
        facts.append(Phrase("replay.following", name=replay.names[replay.following]))
    return facts


def draw_replay(canvas: Canvas, area: Area, replay: Replay) -> None:
    game = replay.game
    table, below = area.top_and_rest(area.height - len(game.hands))
    players = [Player(name, bot=False, connected=True) for name in replay.names[: len(game.hands)]]
    story, aids = replay.story(area.height), memory_aids(game.log)
    draw_table(
        canvas, table, Scene(view_of(game, None), players, game.log, aids, replay.sheet, story)
    )
    x = 4 + NAME_CELLS
    for seat, (player, hand) in enumerate(zip(players, replay.hands, strict=True)):
        y, style = below.y + seat, "class:mine" if seat == game.turn else ""
        canvas.put(2, y, canvas.say(player.name), style, stop=2 + NAME_CELLS)
        if hand is None:
            canvas.put(x, y, "▒▒ " * len(game.hands[seat]), "class:dim")
        else:
            canvas.put_rich(x, y, canvas.cards(in_order(game.rules, hand, "suit")))
