"""Carries links over a message broker, between any two processes of a server.

Each process listens on a subject of its own, and each realm calls out its `Hello` once a second, by which others find
it. A broker may lose a packet, so packets are numbered. A gap, or a silence, closes that link, and the realm's next
call opens a new one.
"""

import asyncio
import itertools
import logging
import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from mud.link.calls import Handlers
from mud.link.codec import LINK_VERSION, BadMessage, decode, encode
from mud.link.control_messages import Hello, describe_mismatch
from mud.link.process_link import ProcessLink

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
SILENT_BEATS = 6  # They are counted and not timed, so that a process that was held up blames nobody else.
MAX_PACKET_BYTES = 256 * 1024  # NATS takes 1 MiB by default.
MAX_LINKS = 1024
_ANNOUNCEMENTS, _ROLL_CALL = "realms", "roll_call"
_CLOSE = -1  # In the place of a packet's number.


class Bus(Protocol):
    """A broker's subjects. A packet arrives at most once, and may not arrive at all."""

    @property
    def unsent_bytes(self) -> int: ...

    def publish(self, subject: str, packet: bytes) -> None: ...

    async def subscribe(self, subject: str, receive: Callable[[bytes], None]) -> None: ...


class _Stream:
    """The carrier of one link: numbered packets to one other process."""

    def __init__(self, bus: Bus, name: str, own_node: str, other_node: str, handlers: Handlers) -> None:
        self._bus, self._name, self._own_node, self._other_node = bus, name, own_node, other_node
        self._sent = itertools.count()
        self.expected = self.silent_beats = 0
        self.link = ProcessLink(self, handlers)

    def write(self, data: bytes) -> None:
        for start in range(0, len(data) or 1, MAX_PACKET_BYTES):
            self._publish(next(self._sent), data[start : start + MAX_PACKET_BYTES])

    def get_write_buffer_size(self) -> int:
        return self._bus.unsent_bytes

    def close(self) -> None:
        self._publish(_CLOSE, b"")

    def _publish(self, number: int, data: bytes) -> None:
        self._bus.publish(f"node.{self._other_node}", f"{self._own_node} {self._name} {number}\n".encode() + data)


class Mesh:
    """One process's links over a bus. Use it as an async context manager."""

    def __init__(self, bus: Bus, handlers: Handlers, node: str) -> None:
        """`node` is a random name for this run of this process."""
        self.node = node
        self.heard: dict[int, Hello] = {}  # The last word from each realm.
        self._bus, self._handlers = bus, handlers
        self._streams: dict[str, _Stream] = {}
        self._hello: Hello | None = None
        self._accept: Callable[[ProcessLink], None] = ProcessLink.close
        self._follow: Callable[[Hello], None] = lambda hello: None

    async def __aenter__(self) -> "Mesh":
        await self._bus.subscribe(f"node.{self.node}", self._receive)
        await self._bus.subscribe(_ANNOUNCEMENTS, self._hear)
        await self._bus.subscribe(_ROLL_CALL, lambda packet: self._call_out())
        self._heartbeat = asyncio.create_task(self._beat_forever())
        self._bus.publish(_ROLL_CALL, b"")
        return self

    async def __aexit__(self, *_: object) -> None:
        self._heartbeat.cancel()
        self._hello, self._accept, self._follow = None, ProcessLink.close, lambda hello: None
        for stream in list(self._streams.values()):
            stream.link.close()

    def announce(self, hello: Hello, accept: Callable[[ProcessLink], None]) -> None:
        """Start to call out as a realm. `accept` is given each link that another process opens."""
        self._hello, self._accept = replace(hello, node=self.node), accept
        self._call_out()

    def keep_linked(self, wanted: Callable[[int], bool], on_link: Callable[[ProcessLink, Hello], None]) -> None:
        """Open a link to each realm whose number is `wanted`, whenever one is heard and has none."""
        linked: dict[int, tuple[str, ProcessLink]] = {}

        def follow(hello: Hello) -> None:
            node, link = linked.get(hello.realm, ("", None))
            if not wanted(hello.realm) or (link and link.is_open and node == hello.node):
                return
            if link:
                link.close()
            linked[hello.realm] = hello.node, (link := self.dial(hello.node))
            on_link(link, hello)

        self._follow = follow
        self._bus.publish(_ROLL_CALL, b"")

    def dial(self, node: str) -> ProcessLink:
        return self._open(secrets.token_hex(8), node).link

    def beat(self) -> None:
        """Show every other end that this one lives, and give up those that have been silent for too long."""
        self._call_out()
        for stream in list(self._streams.values()):
            stream.silent_beats += 1
            if stream.silent_beats > SILENT_BEATS:
                stream.link.close()
            else:
                stream.write(b"")

    async def _beat_forever(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self.beat()

    def _open(self, name: str, node: str) -> _Stream:
        stream = self._streams[name] = _Stream(self._bus, name, self.node, node, self._handlers)
        stream.link.on_close.append(lambda: self._streams.__delitem__(name))
        return stream

    def _call_out(self) -> None:
        if self._hello:
            self._bus.publish(_ANNOUNCEMENTS, encode(self._hello).rstrip())

    def _hear(self, packet: bytes) -> None:
        try:
            hello, _ = decode(packet)
        except BadMessage:
            return
        if not isinstance(hello, Hello) or hello.node == self.node or not hello.node.isalnum():
            return
        is_news, self.heard[hello.realm] = self.heard.get(hello.realm) != hello, hello
        if hello.link_version == LINK_VERSION:
            self._follow(hello)
        elif is_news:
            log.error("%s", describe_mismatch(hello.realm, hello.link_version, LINK_VERSION))

    def _receive(self, packet: bytes) -> None:
        head, _, data = packet.partition(b"\n")
        try:
            node, name, written_number = head.decode("ascii").split()
            number = int(written_number)
        except ValueError:
            return
        if not (stream := self._streams.get(name)):
            if not node.isalnum() or number == _CLOSE:
                return
            stream = self._open(name, node)
            if number == 0 and len(self._streams) <= MAX_LINKS:
                self._accept(stream.link)
            else:
                stream.link.close()  # This tells the other end, which takes the link for open.
        if number == stream.expected:
            stream.expected, stream.silent_beats = number + 1, 0
            stream.link.receive(data)
        elif number > stream.expected or number == _CLOSE:
            stream.link.close()
