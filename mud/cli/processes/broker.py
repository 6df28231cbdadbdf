"""Runs a private NATS server on loopback, for the realms of one machine."""

import asyncio
import logging
import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

from mud.core.errors import MudError

log = logging.getLogger(__name__)

RETRY_SECONDS = 1
# The shell becomes the broker, and leaves a watcher that ends it when our pipe closes, as it does even on SIGKILL.
# The settings come on standard input and the secret in the environment, so neither is in a file or a command line.
_SCRIPT = """exec 3<&0; (read _ <&3; kill -9 $$) 2>/dev/null &
exec "$0" --config /dev/stdin 3<&- <<END
listen: "127.0.0.1:$1"
authorization { token: \\$GLOAMDEEP_BROKER_SECRET }
END"""


class PrivateBroker:
    """A broker that only this server's processes can use."""

    def __init__(self) -> None:
        program = shutil.which("nats-server", path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")
        if sys.platform == "win32":
            raise MudError("On Windows, run nats-server yourself, and use --broker and `mud realm`.")
        if not program:
            raise MudError("More than one realm needs nats-server on the PATH. On Debian: apt install nats-server")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port: int = free.getsockname()[1]
        self._program: str = program
        self.url: str = f"nats://127.0.0.1:{self._port}"
        self.secret: str = f"s{secrets.token_hex(32)}"  # NATS would take a leading digit for a number.

    async def run(self) -> None:
        """Keep the broker running, until cancelled."""
        while True:
            process = await asyncio.create_subprocess_exec(
                *("/bin/sh", "-c", _SCRIPT, self._program, str(self._port)),
                stdin=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"GLOAMDEEP_BROKER_SECRET": self.secret},
                start_new_session=True,
            )
            assert process.stdin
            try:
                await process.wait()
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    if sys.platform != "win32":
                        os.killpg(process.pid, 9)
                process.stdin.close()
                await process.wait()
            log.error("The broker stopped with status %s, and is being started again", process.returncode)
            await asyncio.sleep(RETRY_SECONDS)
