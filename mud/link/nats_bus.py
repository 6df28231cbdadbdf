"""The connection to a NATS broker. It needs the optional nats-py, which does all routing and reconnecting."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from nats import errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from mud.core.errors import MudError
from mud.link.settings import Broker

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 1
CLOSING_SECONDS = 2
MAX_QUEUED_BYTES = 96 * 2**20  # Each way. More than a link allows, so that the link closes first.
_FAILURES = (OSError, errors.Error, TimeoutError)


class NatsBus:
    """A `Bus` on NATS. What is published while the broker is away is dropped, and never sent late."""

    def __init__(self, client: Client, prefix: str) -> None:
        self.unsent_bytes = 0
        self._client, self._prefix = client, prefix
        self._queue: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()
        self._sender = asyncio.create_task(self._send_forever())

    def publish(self, subject: str, packet: bytes) -> None:
        if self._client.is_connected and self.unsent_bytes < MAX_QUEUED_BYTES:
            self.unsent_bytes += len(packet)
            self._queue.put_nowait((f"{self._prefix}.{subject}", packet))

    async def subscribe(self, subject: str, receive: Callable[[bytes], None]) -> None:
        async def deliver(packet: Msg) -> None:
            receive(packet.data)

        await self._client.subscribe(f"{self._prefix}.{subject}", cb=deliver, pending_bytes_limit=MAX_QUEUED_BYTES)

    async def close(self) -> None:
        with suppress(*_FAILURES):
            await asyncio.wait_for(self._queue.join(), CLOSING_SECONDS)
        self._sender.cancel()
        with suppress(*_FAILURES):
            await asyncio.wait_for(self._client.close(), CLOSING_SECONDS)

    async def _send_forever(self) -> None:
        while True:
            subject, packet = await self._queue.get()
            with suppress(*_FAILURES):  # The link that it was for will see the gap.
                await self._client.publish(subject, packet)
            self.unsent_bytes -= len(packet)
            self._queue.task_done()


@asynccontextmanager
async def open_bus(broker: Broker, name: str, *, waits: bool = False) -> AsyncIterator[NatsBus]:
    """Connect, and stay connected. If the broker is not there at first, raise MudError, unless this process `waits`."""
    options: dict[str, Any] = _options(broker) | {"name": name}
    await _check(broker, options, waits)
    client, last_error = Client(), ""

    async def on_error(error: Exception) -> None:
        nonlocal last_error
        if repr(error) != last_error:  # It is tried again each second.
            log.warning("The broker at %s failed: %r", broker.url, error)
        last_error = repr(error)

    async def on_reconnect() -> None:
        nonlocal last_error
        last_error = ""
        log.warning("The broker at %s is back", broker.url)

    await client.connect(
        **options,
        error_cb=on_error,
        reconnected_cb=on_reconnect,
        max_reconnect_attempts=-1,
        reconnect_time_wait=RECONNECT_SECONDS,
        ping_interval=5,
    )
    bus = NatsBus(client, broker.subject)
    try:
        yield bus
    finally:
        await bus.close()


def _options(broker: Broker) -> dict[str, Any]:
    options = {"servers": broker.url, "user": broker.user, "password": broker.password, "token": broker.token}
    return options | ({"tls": _tls_context(broker)} if broker.uses_tls else {})


def _tls_context(broker: Broker) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=broker.authority)
        if broker.certificate:
            context.load_cert_chain(broker.certificate, broker.key, password="")
    except OSError as error:
        raise MudError(f"Cannot use the certificates that [broker] names: {error}") from None
    return context


async def _check(broker: Broker, options: dict[str, Any], waits: bool) -> None:
    """Raise MudError unless the broker lets this process in and, beyond loopback, keeps strangers out."""
    reported = False
    while error := await _try_to_connect(options):
        failure = f"Cannot connect to the broker at {broker.url}: {str(error) or 'it does not answer'}."
        if not waits:
            raise MudError(f"{failure} Check that it runs, and the settings in [broker].")
        if not reported:
            log.warning("%s It will be tried until it answers.", failure)
        reported = True
        await asyncio.sleep(RECONNECT_SECONDS)
    if not broker.is_local:
        stranger = {"servers": broker.url, "tls": ssl.create_default_context(cafile=broker.authority)}
        if not await _try_to_connect(stranger):
            raise MudError(
                f"The broker at {broker.url} lets anyone in, so anyone could read passwords or act as an admin. "
                "Give it an `authorization` section."
            )


async def _try_to_connect(options: dict[str, Any]) -> Exception | None:
    client = Client()
    first_error: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()

    async def on_error(error: Exception) -> None:
        if not first_error.done():
            first_error.set_result(error)

    try:
        await client.connect(
            **options, allow_reconnect=False, max_reconnect_attempts=1, reconnect_time_wait=0, error_cb=on_error
        )
    except _FAILURES as error:
        return first_error.result() if first_error.done() else error
    finally:
        with suppress(*_FAILURES, AttributeError):
            await client.close()
    return None
