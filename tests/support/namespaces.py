"""Machines on networks of a test's own making: no packet reaches a real one."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.real_server import PATIENCE_SECONDS, environment


class Machine:
    """A network namespace, which lives as long as the `cat` inside it."""

    def __init__(self, stack, *making):
        if missing := [tool for tool in ("unshare", "nsenter", "ip") if not shutil.which(tool)]:
            pytest.skip(f"network namespaces need {missing[0]}")
        making = making or ("unshare", "--map-root-user", "--net")
        self._stack, self.entry = stack, ()
        holder = self.spawn(*making, "sh", "-c", "echo made; exec cat")
        if holder.stdout.readline() != "made\n":
            pytest.skip("this system does not let us make network namespaces")
        self.pid = str(holder.pid)
        self.entry = ("nsenter", "-t", self.pid, "--user", "--net", "--preserve-credentials")

    def neighbour(self):
        return Machine(self._stack, *self.entry, "unshare", "--net")

    def spawn(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen([*self.entry, *command], env=environment(), text=True, **pipes)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def ip(self, *lines):
        process = self.spawn("ip", "-batch", "-")
        process.communicate("\n".join(["link set lo up", *lines, ""]), PATIENCE_SECONDS)
        if process.returncode:
            pytest.skip("this system does not let us make virtual interfaces")

    def python(self, script, *args):
        return self.spawn(sys.executable, "-c", script, *map(str, args))


def output(process):
    return process.communicate(timeout=PATIENCE_SECONDS)[0]


def printed_addresses(server):
    greeting = ""
    while "Ctrl-C" not in greeting:
        line = server.stdout.readline()
        assert line, "the server did not start"
        greeting += line
    return re.findall(r"loba-client (\S+)", greeting)
