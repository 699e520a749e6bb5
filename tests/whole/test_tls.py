"""What the real terminal client lets a listener or an impostor have."""

import re
import shutil
import socket
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.async_api import Error as BrowserError

from loba_server.config import KEY_FILE, HostError
from loba_server.net.server_key import stored_key
from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer

PASSWORD = "mate amargo"


@contextmanager
def wiretap(port):
    """Gives an address that leads to the port, and all that has passed in each direction."""
    recordings = []

    def copy(source, sink):
        recordings.append(recording := bytearray())
        with suppress(OSError):
            while data := source.recv(65536):
                recording += data
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while ends := (tap.accept()[0], socket.create_connection(("127.0.0.1", port))):
                for way in (ends, ends[::-1]):
                    threading.Thread(target=copy, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as tap:
        threading.Thread(target=accept, daemon=True).start()
        yield f"127.0.0.1:{tap.getsockname()[1]}", recordings


def record_types(recording):
    while recording:
        yield recording[0]
        recording = recording[5 + int.from_bytes(recording[3:5]) :]


def test_a_recording_of_a_whole_game_holds_nothing_readable(tmp_path):
    flags = "--name=Anastasia", f"--password={PASSWORD}"
    with (
        RealServer(tmp_path / "server", flags[1]) as server,
        wiretap(server.port) as (address, recordings),
        PipedClient(tmp_path, address, *flags) as ana,
    ):
        ana.type("say top secret", "new max_hands=1", "bot easy", "start")
        ana.play_to_the_end()
    (token,) = {path.read_text() for path in tmp_path.glob("data/loba/servers/*/*")}
    words = f"Anastasia|{PASSWORD}|{token}|top secret|discard|welcome|joker"
    assert sum(map(len, recordings)) > 10_000
    for recording in recordings:
        assert not re.search(words.encode(), recording)
        assert re.fullmatch(b"\x16\x14\x17+", bytes(record_types(recording)))


def test_another_key_at_a_known_address_is_told_of_and_gets_no_token_or_password(tmp_path):
    flags = "--name=Ana", f"--password={PASSWORD}"
    with RealServer(tmp_path / "ours", flags[1]) as ours:
        with PipedClient(tmp_path, ours.address, *flags) as ana:
            ana.type("new")
            ana.until("You are at table 1")
        ours.stop()
        # It would take the token and the password, if it were sent them.
        shutil.copytree(ours.data, tmp_path / "other", ignore=lambda *_: [KEY_FILE])
        other = RealServer(tmp_path / "other", flags[1])
        other.port = ours.port
        with other, PipedClient(tmp_path, ours.address, *flags) as ana:
            ana.until("Another server now answers")
            ana.type(ana.until(r"(\d). Join that one")[1])
            ana.until("needs a password")
            ana.type(PASSWORD)
            ana.until("Ana has been here before")
        ours.port = 0
        ours.start()
        with PipedClient(tmp_path, ours.address, *flags) as ana:
            ana.until("You are at table 1")


def test_it_is_told_of_in_mid_game_too_and_the_game_goes_on_when_ours_is_back(tmp_path):
    with (
        RealServer(tmp_path / "ours") as ours,
        PipedClient(tmp_path, ours.address, "--name=Ana") as ana,
    ):
        ana.type("new", "bot easy", "start")
        hand = ana.draw()
        ours.stop()
        other = RealServer(tmp_path / "other")
        other.port = ours.port
        with other:
            ana.until("Another server now answers")
        ours.start()
        assert ana.hand() == hand
    assert "is here" not in other.output


def test_a_released_server_is_too_old_and_hears_no_hello(release, tmp_path):
    with RealServer(tmp_path / "old", root=release) as old:
        client = PipedClient(tmp_path, old.address, "--name=Ana")
        client.until("too old to encrypt")
        assert client.process.wait() == 1
        client.process.stdin.close()
    assert "Ana" not in old.output


@needs_browser
@in_asyncio
async def test_a_browser_that_tries_https_fails_with_no_certificate_warning(tmp_path):
    with RealServer(tmp_path) as server:
        async with open_browser() as browser:
            for host in ("127.0.0.1", "localhost"):
                page = await browser.chromium.new_page()
                with pytest.raises(BrowserError, match="ERR_SSL_"):
                    await page.goto(f"https://{host}:{server.port}")


def test_the_key_is_private_and_lasts_and_damage_is_named(tmp_path):
    path = tmp_path / KEY_FILE
    assert stored_key(tmp_path).fingerprint == stored_key(tmp_path).fingerprint
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    for damaged in (path.read_bytes()[:300], b"", b"\xff"):
        path.write_bytes(damaged)
        with pytest.raises(HostError, match=r"server\.pem is damaged"):
            stored_key(tmp_path)
