"""A player's accuracy over their latest games, for their page."""

from collections.abc import Iterator

from loba_client.model.dialogs import Chart, Section, Series
from loba_client.texts import Phrase, Words
from loba_protocol.club import Accuracy


def sections(trend: Accuracy | None) -> Iterator[Section]:
    """It fills in while the server reviews the games that nobody has asked about."""
    if trend is None or not (trend.games or trend.pending):
        return
    values = [value for _, value in trend.games]
    lines: list[Words] = [Phrase("trend.pending", n=trend.pending)] if trend.pending else []
    chart = None
    if values:
        latest, mean = round(values[-1]), round(sum(values) / len(values))
        lines.insert(0, Phrase("trend.summary", latest=latest, mean=mean, n=len(values)))
    if values[1:]:
        low = min(80, int(min(values)) // 10 * 10)
        series = Series("", [100 * (value - low) / (100 - low) for value in values])
        ticks = {at: str(game) for at, (game, _) in enumerate(trend.games)}
        in_words = Phrase("trend.in_words", values=[f"{value:.0f}%" for value in values])
        chart = Chart([series], ticks, (), Phrase("trend.game"), [in_words], (f"{low}%", "100%"))
    yield Section(Phrase("trend.title"), lines, chart=chart)
