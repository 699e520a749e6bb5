"""Measure Loba beside the least that its stack could do. docs/figures.md explains the method."""

import argparse
import compileall
import gc
import platform
import tempfile
from functools import partial
from pathlib import Path

import psutil
from tqdm import tqdm

from loba_server.net.listener import connection_capacity
from tests.support.real_server import ROOT
from tests.tools.benchmark import (
    client_figures,
    crowd,
    gateway_figures,
    server_figures,
    storage_figures,
    web_figures,
)

PARTS = {
    "1-table": partial(server_figures.paced, count=1),
    "25-tables": partial(server_figures.paced, count=25),
    "250-tables": partial(server_figures.paced, count=250),
    "flat-out": server_figures.flat_out,
    "long-game": server_figures.long_game,
    "arrivals": crowd.arriving,
    "crowd": crowd.leaving,
    "server-start": storage_figures.finished_games,
    "open-games": storage_figures.open_games,
    "export": storage_figures.export,
    "client-start": client_figures.start_up,
    "key-press": client_figures.key_press,
    "idle": client_figures.idle,
    "first-load": web_figures.first_load,
    "tap": web_figures.tap_to_paint,
    "gateway": web_figures.gateway_memory,
    "tap-cpu": gateway_figures.taps,
    "readers": gateway_figures.readers,
    "pages": gateway_figures.arrivals,
    "no-browser": web_figures.no_browser,
}


def measure(parts, effort):
    rows = {}
    for name in (progress := tqdm(parts, unit="part")):
        progress.set_description(name)
        with tempfile.TemporaryDirectory() as folder:
            rows |= {what: rest for what, *rest in PARTS[name](Path(folder), effort=effort)}
        gc.collect()
    many, few = (rows.get(f"server CPU a move, {count} tables") for count in (250, 25))
    if many and few:
        rows["server CPU a move, 250 tables against 25"] = "µs", many[1], few[1]
    return rows


def shown(number, unit):
    return f"{number:,.{0 if number >= 100 or not unit else 1 if number >= 10 else 2}f} {unit}"


def main():
    parser = argparse.ArgumentParser(prog="run.py benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
    parser.add_argument("--effort", type=int, choices=range(1, 7), default=6)
    parser.epilog = f"The parts: {', '.join(PARTS)}. A lower effort is quicker, and noisier."
    options = parser.parse_args()
    connection_capacity()  # raises the descriptor limit, which the floor inherits
    for package in ("common", "protocol", "server", "client"):
        compileall.compile_dir(ROOT / package, quiet=1)  # as an install does
    gc.disable()  # a pause of ours would be counted as a server's latency
    rows = measure(options.only, options.effort)
    print(
        f"{platform.platform()}, {psutil.cpu_count()} cores, Python {platform.python_version()}\n"
    )
    print("| figure | Loba | beside | ratio |\n|---|--:|--:|--:|")
    for what, (unit, ours, other) in rows.items():
        beside = f"{shown(other, unit)} | {ours / other:.2f}" if other else " | "
        print(f"| {what} | {shown(ours, unit)} | {beside} |")


if __name__ == "__main__":
    main()
