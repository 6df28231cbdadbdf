import asyncio
import errno
import socket

import pytest

from mud.gateway.acceptor import Acceptor
from tests.store.saved_host import async_test


@pytest.mark.parametrize("error", [ConnectionResetError(), OSError(errno.EMFILE, "too many open files")])
@async_test
async def test_a_failed_accept_does_not_end_the_listening(error, monkeypatch):
    loop, served, errors = asyncio.get_running_loop(), asyncio.Queue(), [error]
    accept = loop.sock_accept

    async def fail_once(listener):
        if errors:
            raise errors.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", fail_once)
    monkeypatch.setattr("mud.gateway.acceptor.RETRY_SECONDS", 0)
    listener = socket.create_server(("127.0.0.1", 0))
    acceptor = Acceptor(listener, served.put)
    with socket.create_connection(listener.getsockname()) as client, await asyncio.wait_for(served.get(), 30) as other:
        assert other.getpeername() == client.getsockname()
    await acceptor.close()
