"""The start of a realm's process. Its argument is its end of the link to its parent, and its input is a lifeline."""

import asyncio
import gc
import os
import socket
import sys
import threading

from mud.cli.collector import making_what_stays


def _die_with_parent() -> None:
    """Exit as soon as the parent has gone, however busy the game is. All that was shown has been saved."""
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    gc.set_threshold(50_000, 20, 20)  # As `mud.cli.main` has it.
    if sys.platform == "win32":
        end = socket.fromshare(bytes.fromhex(sys.stdin.readline()))
    else:
        end = socket.socket(fileno=int(sys.argv[1]))
    end.set_inheritable(False)
    threading.Thread(target=_die_with_parent, daemon=True).start()

    with making_what_stays():
        from mud.cli.processes.realm import run_realm  # It is slow to import, and the parent may die meanwhile.

    sys.exit(asyncio.run(run_realm(end)))


if __name__ == "__main__":
    main()
