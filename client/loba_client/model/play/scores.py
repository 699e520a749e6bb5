"""At the table, after a hand or the game."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.club.past_games import open_replay, review_action
from loba_client.model.club.result import share_game
from loba_client.model.lobby.stepping_up import SoloLadder
from loba_client.model.places import AtTable
from loba_client.model.session.context import Context
from loba_client.model.table.company import rematch_status
from loba_client.model.table.prompts import pending
from loba_client.model.table.wording import offer_phrase, tie_phrases, winner_phrase
from loba_client.model.tournament.page import tournament_status_lines
from loba_client.texts import Phrase, Words
from loba_common.view import View
from loba_protocol.lobby import Leave
from loba_protocol.tables import Rematch


class Scores(AtTable):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.showing_melds = False
        self.between_games = self.view.winner is not None and context.venue != "tutorial"
        won = self.between_games and self.view.winner == self.view.seat
        self.ladder = SoloLadder(context, self.table) if won and context.venue == "solo" else None

    @property
    def view(self) -> View:
        assert self.session.view
        return self.session.view

    def status(self) -> list[Words]:
        view, names = self.view, self.session.names
        if view.winner is not None:
            lines: list[Words] = [winner_phrase(view, self.table.players)]
            if asked := pending(self.session):
                lines += asked
            elif not self.table.hosted:
                lines += tournament_status_lines(self.session)
            else:
                lines += rematch_status(self.table)
            if self.ladder and self.ladder.proposal:
                lines.append(self.ladder.proposal.about)
            return lines
        if view.seat in view.offers:
            return [offer_phrase(self.table.rules, view)]
        if asked := pending(self.session):
            return asked
        if view.seat in view.waiting:
            return [*tie_phrases(self.table.rules, view), Phrase("score.go_on")]
        return [Phrase("score.waiting", names=[names[seat] for seat in view.waiting])]

    def actions(self) -> Iterator[Action]:
        context, over = self.context, self.between_games
        taught = self.view.winner is not None and not over
        yield action("real_game", context.sender(Rematch()), taught)
        if self.ladder and self.ladder.proposal:
            yield self.ladder.proposal
        yield review_action(context, self.table.game or 0, over)
        yield action("replay", partial(open_replay, context, self.table.game or 0), over)
        yield action(
            "share_game", partial(share_game, context, self.table.game or 0), over, "share"
        )
        yield action("lobby", context.sender(Leave()), over)
        yield action("flip", self._flip, label="scores" if self.showing_melds else "melds")
        yield from super().actions()

    def _flip(self) -> None:
        self.showing_melds = not self.showing_melds
