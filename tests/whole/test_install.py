"""A built wheel holds all that the two commands need."""

import subprocess
import sys
import zipfile
from configparser import ConfigParser

from hatchling.builders.wheel import WheelBuilder

from loba_protocol import __version__
from tests.support.home import home  # noqa: F401
from tests.support.real_server import ROOT, environment


def test_the_commands_run_from_the_wheel_alone(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    scripts = ConfigParser()
    scripts.read(next(site.glob("*.dist-info/entry_points.txt")))

    def run(command, *flags, typed=""):
        module, function = scripts["console_scripts"][command].split(":")
        code = f"import {module} as m; assert m.__file__.startswith({str(site)!r}); m.{function}()"
        return subprocess.run(
            [sys.executable, "-c", code, *flags],
            input=typed,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=tmp_path,
            env=environment() | {"PYTHONPATH": str(site)},
            timeout=60,
            check=True,
        ).stdout

    assert run("loba-server", "--version").split()[-1] == __version__
    assert "Tu mano:" in run("loba-client", "--solo", "--lang=es", typed="hand\n")
    assert len(list(site.glob("loba_server/bots/network/weights/*.json"))) == 2
