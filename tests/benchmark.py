"""The released name of `python -m tests.tools.benchmark`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.tools.benchmark", run_name="__main__", alter_sys=True)
