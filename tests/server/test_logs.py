"""A server that a client runs has no terminal, and logs to its data folder."""

import subprocess
import sys

from tests.support.real_server import COMMAND, PATIENCE_SECONDS, environment


def test_a_child_server_keeps_its_log(tmp_path):
    command = [*COMMAND, "--child", "--host=127.0.0.1", "--port=0", f"--data={tmp_path / 'José'}"]
    subprocess.run(command, input=b"", env=environment(), timeout=PATIENCE_SECONDS, check=True)
    assert "José" in (tmp_path / "José/server.log").read_text(encoding="utf-8")


CHATTY = """
import logging, pathlib, sys
from loba_server.logs import logging_to
with logging_to(pathlib.Path(sys.argv[1])):
    for line in (*["x" * 100_000] * 40, "last"):
        logging.info(line)
"""


def test_the_file_stays_small_and_keeps_the_latest_lines(tmp_path):
    subprocess.run([sys.executable, "-c", CHATTY, tmp_path], env=environment(), check=True)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 2_300_000
    assert (tmp_path / "server.log").read_text().endswith("last\n")


def test_a_right_to_left_name_keeps_its_place_in_a_line(tmp_path):
    program = CHATTY.replace("info(line)", r'info("%s has %d", "\u05d3\u05df", 7)')
    subprocess.run([sys.executable, "-c", program, tmp_path], env=environment(), check=True)
    assert "\u200eדן\u200e has 7" in (tmp_path / "server.log").read_text(encoding="utf-8")
