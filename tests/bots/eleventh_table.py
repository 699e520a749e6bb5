"""The released name of `python -m tests.tools.eleventh_table`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.tools.eleventh_table", run_name="__main__", alter_sys=True)
