"""The Supervisor, which runs a realm in a child process, and starts it again whenever it restarts, crashes or hangs."""

import asyncio
import logging
import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from mud.cli.processes.launch import REALM_MODULE, WANTS_RESTART, Launch, RealmFailed, RealmReady, StopRealm
from mud.core.errors import MudError
from mud.link.calls import Handlers
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import GetFigures, Hello
from mud.link.process_link import ProcessLink
from mud.link.socket_carrier import link_over

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 60.0
PING_SECONDS = 10.0
HUNG_SECONDS = 60.0  # A realm that answers nothing for this long, or takes this long to exit, is killed.
KEPT_ERROR_LINES = 30
WONT_START = "The world can't start just now, and is being tried again. Your hero is safe. Stay connected to carry on."


@dataclass
class _Child:
    process: asyncio.subprocess.Process
    link: ProcessLink = field(init=False)
    ready: asyncio.Future[RealmReady] = field(default_factory=asyncio.Future)
    failure: str = ""
    last_errors: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_ERROR_LINES))

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()


class Supervisor:
    """The parent of one realm's process."""

    def __init__(
        self,
        launch: Launch,
        on_ready: Callable[[ProcessLink, RealmReady], Awaitable[None]],
        on_outage: Callable[[str], None],
    ) -> None:
        """`on_ready` is given each new process's link. `on_outage` is given what to tell the realm's players."""
        self.started = asyncio.Event()  # Set once the realm has first been ready.
        self._launch, self._on_ready, self._on_outage = launch, on_ready, on_outage
        self._stopping = asyncio.Event()

    def stop(self) -> None:
        self._stopping.set()

    async def run(self) -> int:
        """Keep the realm running until it is shut down or stopped, and return an exit status.

        Raise MudError if it fails at its first start, when the host is there to read why.
        """
        realm, delay = self._launch.realm, FIRST_RETRY_SECONDS
        while True:
            child = await self._start()
            status = await self._watch(child)
            if self._stopping.is_set():
                return 0 if status in (0, WANTS_RESTART) or not child.ready.done() else 1
            cause = child.failure or f"Its process {_describe_exit(status)}."
            if child.ready.done():
                if status == 0:
                    return 0
                if status != WANTS_RESTART:
                    _log_failure(f"Realm {realm} has stopped, and is being started again. {cause}", child)
                delay = FIRST_RETRY_SECONDS
                continue
            if not self.started.is_set():
                raise MudError(child.failure or f"Realm {realm} did not start. {cause}")
            _log_failure(f"Realm {realm} did not start, and will be tried again in {delay:g} s. {cause}", child)
            self._on_outage(WONT_START)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), delay)
                return 0
            delay = min(delay * 2, LAST_RETRY_SECONDS)

    async def _start(self) -> _Child:
        ours, theirs = socket.socketpair()
        # The child finds its modules where this process did, and not in the working folder as `-m` would have it.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", REALM_MODULE, str(theirs.fileno())),
                stdin=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                pass_fds=[] if sys.platform == "win32" else [theirs.fileno()],
                start_new_session=True,  # So that Ctrl-C reaches only the parent, which stops things in order.
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            if sys.platform == "win32":
                assert process.stdin
                process.stdin.write(theirs.share(process.pid).hex().encode() + b"\n")
        child = _Child(process)

        def receive(value: object, number: int) -> None:
            if isinstance(value, RealmReady):
                child.ready.set_result(value)
            elif isinstance(value, RealmFailed):
                child.failure = value.reason

        def prepare(link: ProcessLink) -> None:
            link.on_message = receive
            link.send(Hello(LINK_VERSION, self._launch.realm))
            link.send(self._launch)

        child.link = await link_over(ours, Handlers(), prepare)
        return child

    async def _watch(self, child: _Child) -> int:
        """Return the child's exit status, once it has ended and all that it said has been read."""
        errors = asyncio.create_task(_pass_on_errors(child))
        duties = [asyncio.create_task(each) for each in (self._serve(child), self._stop_when_told(child))]
        try:
            await child.link.closed.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(child.process.wait(), HUNG_SECONDS)
        finally:
            for duty in duties:
                duty.cancel()
            if child.process.returncode is None:
                child.kill()
        await asyncio.wait([errors], timeout=1)
        assert child.process.stdin
        child.process.stdin.close()
        return await child.process.wait()

    async def _serve(self, child: _Child) -> None:
        ready = await asyncio.shield(child.ready)
        self._launch = replace(self._launch, dead_node=ready.hello.node)
        try:
            await self._on_ready(child.link, ready)
        except Exception:
            log.exception("Taking up realm %d failed", self._launch.realm)
        self.started.set()
        try:
            while child.link.is_open:
                await asyncio.sleep(PING_SECONDS)
                with suppress(MudError):
                    await asyncio.wait_for(child.link.ask(GetFigures()), HUNG_SECONDS)
        except TimeoutError:
            child.failure = f"It answered nothing for {HUNG_SECONDS:g} seconds, and was killed."
            child.kill()

    async def _stop_when_told(self, child: _Child) -> None:
        await self._stopping.wait()
        if child.ready.done():
            child.link.send(StopRealm())
            await asyncio.sleep(HUNG_SECONDS)
        child.kill()


async def _pass_on_errors(child: _Child) -> None:
    """Copy the child's standard error to ours, and keep its last lines, which may hold the cause of a crash."""
    assert child.process.stderr
    while data := await child.process.stderr.read(65536):
        text = data.decode(errors="replace")
        child.last_errors.extend(line[:1000] for line in text.splitlines())
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)


def _log_failure(summary: str, child: _Child) -> None:
    for line in summary.splitlines():
        log.error("%s", line)
    for line in () if child.failure else child.last_errors:
        log.info("It wrote: %s", line)


def _describe_exit(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
