"""Answer plain HTTP: the page's shell, its script and its styles. All is in the package."""

import gzip
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from aiohttp import web

from loba_client.texts import LANGUAGES, Phrase, Texts
from loba_client.web.html import shell
from loba_client.web.origins import is_loopback, local_name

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
    if (path := request.path.lower().rstrip("/")) in ("", "/tv", "/host"):
        page = shell(browser_language(request), VERSION, tv=path == "/tv")
        kind, body = "text/html", page.encode()
    elif request.path in _STATIC:
        kind, body = _STATIC[request.path]
    else:
        return refusal(request, 404, Phrase("web.no_such_page"))
    headers = _headers(request) | {"ETag": f'W/"{sha256(body).hexdigest()[:16]}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = _gzipped(body), "gzip"
    return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)


def refusal(request: web.BaseRequest, status: int, words: Phrase) -> web.Response:
    text = Texts(browser_language(request), "web")(words)
    return web.Response(status=status, text=f"{text}\n", headers=_headers(request))


def why_no_socket(request: web.BaseRequest, origin: str) -> web.Response:
    """A page asks, since a browser does not tell it. A second line is an address to try."""
    host = request.headers.get("Host", "").lower()
    if request.query.get("origin", origin).lower() != origin:
        return refusal(request, 200, Phrase("proxy.unseen"))
    if origin.startswith("https:"):
        return refusal(request, 200, Phrase("proxy.sockets"))
    if host.partition(":")[0].endswith(".local") or is_loopback(host):
        return refusal(request, 200, Phrase("web.no_socket"))
    answer = refusal(request, 200, Phrase("web.no_socket_try"))
    port = re.search(r":[0-9]+$", host)
    answer.text = f"{answer.text}http://{local_name()}{port[0] if port else ''}"
    return answer


def _headers(request: web.BaseRequest) -> dict[str, str]:
    # Older Safari does not count a WebSocket as 'self'. No address with a colon can be named.
    host = request.headers.get("Host", "")
    scheme = "wss" if request.headers.get("X-Forwarded-Proto", "").lower() == "https" else "ws"
    own_socket = f" {scheme}://{host}" if re.fullmatch(r"[A-Za-z0-9.-]+(:[0-9]+)?", host) else ""
    return {
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
        f"img-src 'self' data:; connect-src 'self'{own_socket}; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding, Accept-Language",
    }
