"""The gateway of the server benchmarks: a process of its own, at the other end of the socket that it is given.

It prints its port. Then, for each line on standard input, it prints its CPU seconds and its memory in bytes.
"""

import asyncio
import socket
import sys
import time
from pathlib import Path

from mud.core.memory import resident_bytes
from mud.gateway.gateway import Gateway
from mud.link.calls import Handlers
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import DIRECTORY, Hello
from mud.link.socket_carrier import link_over
from mud.server.settings import Settings


async def serve(end: socket.socket) -> None:
    gateway = Gateway(Settings(port=0).for_load_test(), Path())
    gateway.bind()
    await link_over(end, Handlers(), lambda link: gateway.router.add_realm(link, Hello(LINK_VERSION, DIRECTORY)))
    await gateway.listen()
    print(gateway.router.ports["telnet"], flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        print(time.process_time(), resident_bytes(), flush=True)
    await gateway.close()


if __name__ == "__main__":
    asyncio.run(serve(socket.socket(fileno=int(sys.argv[1]))))
