"""What only a real process shows: signals, locks, descriptors and a disk that fills."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import trio

from loba_protocol import CHILD_READY
from loba_protocol.framing import encode
from loba_protocol.limits import PING_SECONDS
from loba_server.storage.opening import open_for_reading
from tests.support.real_server import COMMAND, PATIENCE_SECONDS, RealServer, environment
from tests.support.wire import guest, two_at_a_game

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, modes or limits")


def server_command(data, port=0):
    return [*COMMAND, "--host", "127.0.0.1", "--port", str(port), "--data", str(data)]


def refusal_to_start(command):
    ended = subprocess.run(
        command, env=environment(), capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1), ended.stderr
    return ended.stderr


def needs(*wrapper):
    try:
        subprocess.run([*wrapper, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"this system does not allow: {' '.join(wrapper)}")
    return wrapper


async def test_a_second_server_is_refused_and_the_first_survives_kill_9(tmp_path):
    with RealServer(tmp_path / "data") as server:
        port_line = refusal_to_start(server_command(tmp_path / "other", server.port))
        assert f"Port {server.port} is in use" in port_line
        assert "Another Loba server is using" in refusal_to_start(server_command(server.data))

        mover, _ = await two_at_a_game(server.port)
        await mover.do("draw", source="discard")
        server.restart()
        back = await guest(server.port, "Anyone", token=mover.last("welcome")["token"])
        assert back.last("state") == mover.last("state")
        await back.do("undo")


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
async def test_a_signal_stops_it_cleanly_and_clients_are_told(tmp_path, name):
    with RealServer(tmp_path) as server:
        players = await two_at_a_game(server.port)
        server.process.send_signal(getattr(signal, name))
        assert [await player.last_words() for player in players] == ["stopping"] * 2
        assert server.wait() == 0
    assert server.output.endswith(f"Stopped. The games are saved in {tmp_path}\n")
    assert "Table 1 starts: Ana, Beto" in server.output
    assert "Traceback" not in server.output
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "loba.db",
        "organizer.code",
        "server.lock",
        "server.pem",
    ]


@posix_only
async def test_2000_connections_from_one_address_and_a_log_that_nobody_reads(tmp_path):
    """It starts as a client's child with macOS's 256 descriptors, and ends with its input."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= hard < 2200:
        pytest.skip(f"this system allows only {hard} descriptors")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2200), hard))
    command = ["sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *server_command(tmp_path), "--child"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    crowd = []

    async def arrive(port, numbers):
        for number in numbers:
            crowd.append(await guest(port, f"Jugadora n.{number:04}"))

    async def keep_alive():
        while True:
            await trio.sleep(PING_SECONDS)
            for each in crowd[:]:
                await each.stream.send_all(encode({"type": "ping"}))

    with subprocess.Popen(command, env=environment(), text=True, **pipes) as child:
        try:
            word, port = child.stdout.readline().split()
            assert word == CHILD_READY
            async with trio.open_nursery() as nursery:
                nursery.start_soon(keep_alive)
                async with trio.open_nursery() as arrivals:
                    for first in range(40):
                        arrivals.start_soon(arrive, int(port), range(first, 2000, 40))
                nursery.cancel_scope.cancel()
            await crowd[0].do("list_tables")
            assert len(crowd[0].last("tables")["people"]) == 2000
            child.stdin.close()
            assert child.wait(PATIENCE_SECONDS) == 0
        finally:
            child.kill()
            for each in crowd:
                each.stream.socket.close()


@posix_only
def test_a_read_only_folder_gets_one_line(tmp_path):
    # Root may write anywhere, but not from a user namespace in which it has no identity.
    as_mortal = needs("unshare", "--user") if os.geteuid() == 0 else ()
    tmp_path.chmod(0o500)
    try:
        line = refusal_to_start([*as_mortal, *server_command(tmp_path)])
    finally:
        tmp_path.chmod(0o700)
    assert f"Cannot use {tmp_path}" in line and "writable folder" in line


@pytest.mark.skipif(sys.platform != "linux", reason="needs a mount namespace")
async def test_a_full_disk_confirms_nothing_and_play_goes_on_when_there_is_room(tmp_path):
    mount = 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"'
    small_disk = needs("unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(tmp_path))
    with RealServer(tmp_path, wrapper=small_disk) as server:
        mover, other = await two_at_a_game(server.port)
        filler = Path(f"/proc/{server.process.pid}/root{tmp_path}/filler")
        with pytest.raises(OSError) as full:
            filler.write_bytes(bytes(2**21))
        assert full.value.errno == errno.ENOSPC
        # The write-ahead log has room until its last page is full.
        for move in itertools.cycle([{"type": "draw", "source": "discard"}, {"type": "undo"}]):
            seq = mover.last("state")["seq"]
            await mover.stream.send_all(encode(move))
            if (await mover.receive())["type"] == "notice":
                break
        await other.do("chat", text="the disk is full")
        assert (other.last("notice")["kind"], other.last("state")["seq"]) == ("disk_stalled", seq)
        assert (await mover.ask("undo"))["code"] == "storage"
        filler.unlink()
        while (await other.receive()).get("kind") != "disk_back":
            pass
        assert other.last("state")["seq"] == seq + 1
        server.process.send_signal(signal.SIGSTOP)
        with open_for_reading(shutil.copytree(filler.parent, tmp_path / "copy")) as db:
            server.kill()
            assert db.execute("SELECT count(*) FROM moves").fetchone() == (seq,)
    assert "disk is full. Games wait" in server.output
