"""The released name of `python -m tests.tools.picture`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.tools.picture", run_name="__main__", alter_sys=True)
