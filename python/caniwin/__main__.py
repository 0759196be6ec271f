"""The `caniwin` command."""

import os
import signal
import sys

from . import _core
from ._z3 import installed_z3


def main() -> int:
    """Runs the command in `sys.argv`, and gives its exit code."""
    # Python's handler only sets a flag, which nothing would read.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    z3 = installed_z3()
    if z3 and not os.environ.get("CANIWIN_Z3"):
        os.environ["CANIWIN_Z3"] = z3
    return _core.run_command(["caniwin", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
