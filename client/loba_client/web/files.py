"""Answer plain HTTP: the page's shell, its script and its styles. All is in the package."""

import gzip
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from aiohttp import web

from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_client.web.html import shell

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATIC = {
    f"/{file.name}": (_TYPES[file.suffix], file.read_bytes())
    for file in sorted(Path(__file__).with_name("static").iterdir())
    if file.suffix in _TYPES
}
# A page that outlives an upgrade of the server finds that this has changed, and reloads.
VERSION = sha256(b"".join(body for _, body in _STATIC.values())).hexdigest()[:12]

_gzipped = cache(gzip.compress)


def browser_language(request: web.BaseRequest) -> str:
    """Browsers list their languages with the most wanted first."""
    wanted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    return next((language for language in wanted if language in LANGUAGES), "en")


def answer(request: web.BaseRequest) -> web.Response:
    if request.path.lower().rstrip("/") in ("", "/tv"):
        page = shell(browser_language(request), VERSION, tv=request.path != "/")
        kind, body = "text/html", page.encode()
    elif request.path in _STATIC:
        kind, body = _STATIC[request.path]
    else:
        return refusal(request, 404, "web.no_such_page")
    headers = _headers(request) | {"ETag": f'W/"{sha256(body).hexdigest()[:16]}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = _gzipped(body), "gzip"
    return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)


def refusal(request: web.BaseRequest, status: int, text_key: str) -> web.Response:
    text = Texts(browser_language(request), "web")(Phrase(text_key))
    return web.Response(status=status, text=f"{text}\n", headers=_headers(request))


def _headers(request: web.BaseRequest) -> dict[str, str]:
    # Older Safari does not count a WebSocket as 'self'. No address with a colon can be named.
    host = request.headers.get("Host", "")
    own_socket = f" ws://{host}" if re.fullmatch(r"[A-Za-z0-9.-]+(:[0-9]+)?", host) else ""
    return {
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
        f"img-src 'self' data:; connect-src 'self'{own_socket}; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding, Accept-Language",
    }
