"""The move that each level of bot makes."""

from loba_common.advice import Level
from loba_common.events import Events
from loba_common.moves import Move, Ready, Reenter
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.levels import easy, hard, normal, sharp, sheet


def move_of(level: Level, rules: Rules, view: View, log: Events) -> Move:
    if not view.my_turn:
        return Reenter(accept=True) if view.seat in view.offers else Ready()
    if rules.turn == "sheet":
        return sheet.move(level, rules, view, log)
    if level == "easy":
        return easy.move(rules, view)
    turn = {"normal": normal.turn, "sharp": sharp.turn, "hard": hard.turn}[level]
    return turn(rules, view, log).moves[0]
