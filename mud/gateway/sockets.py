"""Opens listening sockets, and makes room for the connections that they will bring."""

import errno
import os
import socket
import sys
from contextlib import suppress

from mud.core.errors import MudError

BACKLOG = 512
SPARE_FILES = 1024  # For the save, the logs, and a backlog of connections that are about to be refused.


def bind(host: str, port: int) -> socket.socket:
    """Return a listening socket, or raise a MudError with the cause and the remedy."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        dual_stack = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=dual_stack)
    except (OSError, TypeError, ValueError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise MudError(f"Port {port} is already in use. Stop what is using it, or choose another port.") from None
        cause = os.strerror(number) if number and number > 0 else "there is no such host"
        remedy = "Choose a port above 1023." if number == errno.EACCES else "Give one of this machine's addresses."
        raise MudError(f"Cannot listen on {host}:{port}: {cause}. {remedy}") from None


def raise_open_file_limit(connections: int) -> None:
    """Let this process hold so many sockets, as far as the system allows."""
    count = min(connections, 60_000) + SPARE_FILES
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(OSError, ValueError):
            wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
