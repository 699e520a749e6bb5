"""A backup on its way to or from the host's browser, at an address that only that page knows."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

PREFIX = "/backup/"


class Transfers:
    def __init__(self) -> None:
        self._waiting: dict[str, Path | Callable[[Path], None]] = {}
        self._uploads: TemporaryDirectory[str] | None = None

    @contextmanager
    def offering(self, what: Path | Callable[[Path], None]) -> Iterator[str]:
        """The address of a file to get, or at which to put one for that function."""
        self._waiting[address := PREFIX + secrets.token_urlsafe(24)] = what
        try:
            yield address
        finally:
            del self._waiting[address]

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse | None:
        what = self._waiting.get(request.path)
        if isinstance(what, Path) and request.method == "GET":
            headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
            return web.FileResponse(what, headers=headers)
        if not callable(what) or request.method != "PUT":
            return None
        self._uploads = self._uploads or TemporaryDirectory()
        with (path := Path(self._uploads.name, "upload")).open("wb") as file:
            async for chunk in request.content.iter_any():
                file.write(chunk)
        what(path)
        return web.Response(status=204)
