"""The released name of `python -m tests.tools.tune`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.tools.tune", run_name="__main__", alter_sys=True)
