"""A QR code, for a terminal or a page. segno is loaded when one is shown, for a quick start."""

from functools import lru_cache
from io import StringIO

QUIET_ZONE = 2  # half of what the standard asks, so that a code fits in 17 rows of a terminal


@lru_cache(maxsize=16)
def qr_lines(link: str) -> list[str]:
    """To be drawn white on black."""
    import segno

    segno.make_qr(link, error="l").terminal(out := StringIO(), QUIET_ZONE, compact=True)
    return out.getvalue().splitlines()


@lru_cache(maxsize=16)
def qr_svg(link: str) -> str:
    import segno

    code = segno.make_qr(link, error="l")
    return str(code.svg_inline(border=QUIET_ZONE, omitsize=True, svgclass=None, lineclass=None))
