"""A QR code as squares, for any front end to draw."""

from functools import lru_cache

QUIET_ZONE = 2  # half of what the standard asks, so that a code fits in 17 rows of a terminal


@lru_cache(maxsize=16)
def qr_rows(text: str) -> tuple[tuple[bool, ...], ...]:
    """True is dark. The quiet zone is included."""
    import segno  # only when one is shown, for a quick start

    code = segno.make_qr(text, error="l")
    return tuple(tuple(map(bool, row)) for row in code.matrix_iter(border=QUIET_ZONE))
