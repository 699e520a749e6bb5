"""The date by which people know a night of games."""

from datetime import date, datetime, timedelta

_DAWN = timedelta(hours=6)


def night_of(first_game_ended: int) -> date:
    """On this machine's clock. The small hours belong to the evening before."""
    return (datetime.fromtimestamp(first_game_ended).astimezone() - _DAWN).date()
