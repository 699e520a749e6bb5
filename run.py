"""Run Loba from this folder, with nothing installed but Python.

    python3 run.py [FLAGS]          play against bots
    python3 run.py web [FLAGS]      the same, in the browser
    python3 run.py host [FLAGS]     host a night, from a page in the browser
    python3 run.py client [FLAGS]   loba-client
    python3 run.py server [FLAGS]   loba-server
    python3 run.py test [FLAGS]     the tests, on all cores
    python3 run.py benchmark        the speed and memory figures
    python3 run.py picture          the README's pictures
    python3 run.py arena [FLAGS]    bots against bots
    python3 run.py tune [FLAGS]     train the hard bot
    python3 run.py wine             check Windows' Python under Wine
    python3 run.py ruff|mypy|lint-imports [FLAGS]

The first run makes an environment in .run-env and installs what is needed there.
"""

# An old Python must get as far as the message about its age.
from __future__ import annotations

import hashlib
import os
import signal
import sqlite3
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".run-env"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
OLDEST_PYTHON = (3, 11)

# For each command: the extra that it needs, and what it runs.
COMMANDS = {
    "solo": ("", "loba-client --solo"),
    "web": ("", "loba-client --solo --web"),
    "host": ("", "loba-server --host-page"),
    "client": ("", "loba-client"),
    "server": ("", "loba-server"),
    "arena": ("", "loba-arena"),
    "test": ("test", "pytest --numprocesses=auto --dist=worksteal"),
    "benchmark": ("test", "python -m tests.tools.benchmark"),
    "tune": ("tune", "python -m tests.tools.tune"),
    "picture": ("test", "python -m tests.tools.picture"),
    "wine": ("test", "python -m tests.tools.wine"),
    **{tool: ("lint", tool) for tool in ("ruff", "mypy", "lint-imports")},
}


def prepare(extra: str) -> None:
    # An environment stops working when its folder moves or its Python changes.
    recipe = f"{ROOT} {sys.version}".encode(errors="replace")
    recipe += (ROOT / "pyproject.toml").read_bytes()
    made = ENVIRONMENT / hashlib.sha256(recipe).hexdigest()[:16]
    installed = made / (extra or "play")
    if installed.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This happens once.", file=sys.stderr, flush=True)
    try:
        # A second double-click waits for the first one's install.
        with closing(sqlite3.connect(ROOT / ".run-env.lock", timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not installed.exists():
                install(made, extra)
                installed.touch()
    except sqlite3.Error as error:
        sys.exit(f"Cannot write in {ROOT} ({error}). Move the folder to your own files.")


def install(made: Path, extra: str) -> None:
    if not made.exists():
        try:
            venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"No environment could be made: {error}\nOn Debian, install python3-venv.")
        made.mkdir()
    pip = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        *["--quiet"] * bool(extra),
    ]
    make_paths_relative()  # an install that was cut short may have left them
    failed = subprocess.call(
        [*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr
    )
    make_paths_relative()
    if failed:
        sys.exit("The install failed; see above. The first run needs the internet.")


def make_paths_relative() -> None:
    """The install lists our folders in UTF-8, which Python 3.11 reads in the system's encoding.

    On Windows that loses a folder such as José. Relative paths are all ASCII.
    """
    for listing in ENVIRONMENT.glob("**/site-packages/*loba.pth"):
        folders = listing.read_text(encoding="utf-8").splitlines()
        relative = (os.path.relpath(listing.parent / each, listing.parent) for each in folders)
        listing.write_text("\n".join(relative), encoding="utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Loba needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        own_game = {"--tutorial", "--host-game"} & set(arguments)
        arguments = ["client" if own_game else "solo", *arguments]
    if arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments[0] in ("-h", "--help") else 2
    extra, line = COMMANDS[arguments[0]]
    prepare(extra)
    if extra:
        os.chdir(ROOT)
    program, *flags = line.split()
    command = [str(PROGRAMS / program), *flags, *arguments[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the program's to answer
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
