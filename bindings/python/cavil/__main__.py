"""The `cavil` command."""

import signal
import sys
from pathlib import Path

from . import _native


def main() -> int:
    # The command deals with Ctrl-C itself, as it does without Python.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = "cavil" if Path(sys.argv[0]).stem == "__main__" else sys.argv[0]
    return _native.command([program, *sys.argv[1:]], [sys.executable, "-m", "cavil"])


if __name__ == "__main__":
    sys.exit(main())
