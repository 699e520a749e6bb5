"""The real server in a process of its own, on loopback.

with RealServer(tmp_path, "--grace", "1") as server:
    connect(server.port)
    server.restart()
"""

import os
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import Self

from loba_protocol import PASSWORD_VARIABLE

ROOT = Path(__file__).resolve().parents[2]
COMMAND = (sys.executable, "-m", "loba_server")
PATIENCE_SECONDS = 60


def environment(root: Path = ROOT) -> dict[str, str]:
    """For a child process that runs the code in `root`, whether or not it is installed."""
    folders = [root / name for name in ("", "common", "protocol", "server", "client")]
    inherited = {key: value for key, value in os.environ.items() if key != PASSWORD_VARIABLE}
    return inherited | {"PYTHONPATH": os.pathsep.join(map(str, folders)), "PYTHONUTF8": "1"}


class RealServer:
    def __init__(
        self, data: Path, *flags: str, wrapper: tuple[str, ...] = (), root: Path = ROOT
    ) -> None:
        """`wrapper` is a command that ends by executing its arguments, such as `unshare`."""
        self.data = data
        self.port = 0
        self.root = root
        self._flags = flags
        self._wrapper = wrapper
        self._lines: list[str] = []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    @property
    def output(self) -> str:
        """All that it has printed and logged, over every start."""
        return "".join(self._lines)

    def start(self) -> None:
        """Returns once it listens: on a free port at first, and on the same one ever after."""
        where = ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        self.process = subprocess.Popen(
            [*self._wrapper, *COMMAND, *where, "--bot-delay", "0", *self._flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=environment(self.root),
        )
        ports: queue.Queue[int | None] = queue.Queue()
        self._reader = threading.Thread(target=self._read, args=(ports,), daemon=True)
        self._reader.start()
        try:
            port = ports.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            port = None
        if port is None:
            self.kill()
            raise RuntimeError(f"The server did not start:\n{self.output}")
        self.port = port

    def kill(self) -> None:
        """kill -9."""
        self.process.kill()
        self.wait()

    def restart(self) -> None:
        self.kill()
        self.start()

    def stop(self) -> int:
        """SIGTERM. Gives the exit status."""
        self.process.terminate()
        return self.wait()

    def wait(self) -> int:
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self._reader.join(PATIENCE_SECONDS)

    def _read(self, ports: "queue.Queue[int | None]") -> None:
        with self.process.stdout as output:
            for line in output:
                self._lines.append(line)
                if found := re.search(r"loba-client 127\.0\.0\.1:(\d+)", line):
                    ports.put(int(found[1]))
        ports.put(None)
