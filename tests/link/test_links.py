import asyncio
import random
import socket
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import wraps

import pytest

from mud.core.errors import MudError, Unreachable
from mud.link import mesh, process_link
from mud.link.batcher import MAX_BATCH
from mud.link.calls import Handlers
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import FindHero, HasAccount, Hello
from mud.link.mesh import Mesh
from mud.link.session_messages import OpenSession, OutputBatch, SendVerbatim
from mud.link.socket_carrier import link_over
from mud.link.values import SessionClaim, TerminalInfo, TypedLine
from mud.server.frontend.output import output_batcher
from mud.server.frontend.remote_client import RemoteClient
from tests.server.cluster_rig import MemoryBus


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(asyncio.wait_for(test(*arguments, **named), 30))

    return run


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@asynccontextmanager
async def link_to(handlers):
    near, far = [await link_over(end, handlers, lambda link: None) for end in socket.socketpair()]
    yield near, far
    near.close()
    await far.closed.wait()


@in_a_loop
async def test_a_call_is_answered_refused_or_not_understood(caplog):
    async def find(call):
        if call.name == "nobody":
            raise MudError("No such hero.")
        return 12 // len(call.name)

    (handlers := Handlers()).answer(FindHero, find)
    async with link_to(handlers) as (link, _):
        assert await asyncio.gather(link.ask(FindHero("Ada")), link.ask(FindHero("Bo"))) == [4, 6]
        for call, words in [
            (FindHero("nobody"), "No such"),
            (FindHero(""), "went wrong"),
            (HasAccount("A"), "version"),
        ]:
            with pytest.raises(MudError, match=words):
                await link.ask(call)
    assert "ZeroDivisionError" in caplog.text


@in_a_loop
async def test_calls_under_way_are_bounded_and_end_with_their_caller_or_their_link(monkeypatch):
    monkeypatch.setattr(process_link, "MAX_CALLS", 2)
    began, ended = asyncio.Semaphore(0), asyncio.Semaphore(0)

    async def never(call):
        began.release()
        try:
            await asyncio.Event().wait()
        finally:
            ended.release()

    (handlers := Handlers()).answer(FindHero, never)
    async with link_to(handlers) as (link, far):
        first, second = (asyncio.create_task(link.ask(FindHero("Ada"))) for _ in range(2))
        await began.acquire(), await began.acquire()
        with pytest.raises(Unreachable):
            await link.ask(FindHero("Ada"))
        first.cancel()
        await ended.acquire()
        far.close()
        await ended.acquire()
        with pytest.raises(Unreachable):
            await second


@in_a_loop
async def test_a_link_that_is_not_read_is_congested_and_then_closed(monkeypatch):
    monkeypatch.setattr(process_link, "MAX_UNSENT_BYTES", 4 * 2**20)
    ours, theirs = socket.socketpair()
    with theirs:
        link, states = await link_over(ours, Handlers(), lambda link: None), []
        for _ in range(100):
            link.send(TypedLine("x" * 100_000))
            await settle()
            states.append("closed" if not link.is_open else "congested" if link.congested else "clear")
    assert list(dict.fromkeys(states)) == ["clear", "congested", "closed"]


class FaultyBus(MemoryBus):
    """Now and then it drops a packet, repeats it, or holds it back behind the next."""

    def __init__(self, subjects, dice):
        super().__init__(subjects)
        self._dice, self._held = dice, []

    def publish(self, subject, packet):
        fault = self._dice.choice(["drop", "repeat", "hold", *[""] * 60])
        packets, self._held = [(subject, packet), *self._held], []
        if fault == "hold":
            self._held = packets
        for each in {"drop": [], "repeat": packets * 2, "hold": []}.get(fault, packets):
            super().publish(*each)


@in_a_loop
async def test_over_a_faulty_broker_each_link_delivers_in_order_with_no_gap_or_closes(monkeypatch):
    monkeypatch.setattr(mesh, "MAX_PACKET_BYTES", 20)
    subjects, dice, received, links = defaultdict(list), random.Random(1), [], []

    def accept(link):
        received.append(own := [])
        link.on_message = lambda value, number: own.append(number)

    async with (
        Mesh(FaultyBus(subjects, dice), Handlers(), "realm") as realm,
        Mesh(FaultyBus(subjects, dice), Handlers(), "gateway") as gateway,
    ):
        realm.announce(Hello(LINK_VERSION, 1), accept)
        gateway.keep_linked(lambda number: True, lambda link, hello: links.append((link, iter(range(10**6)))))
        for _ in range(500):
            for link, numbers in links[-1:]:
                link.send(TypedLine("hello"), next(numbers))
            realm.beat(), gateway.beat()
            await settle()
    assert len(received) > 20
    assert sum(map(len, received)) > 200
    assert all(numbers == list(range(len(numbers))) for numbers in received)


@in_a_loop
async def test_a_realm_of_another_link_version_is_named_once_and_not_linked(caplog):
    subjects, links = defaultdict(list), []
    async with Mesh(MemoryBus(subjects), Handlers(), "a") as realm, Mesh(MemoryBus(subjects), Handlers(), "b") as other:
        other.keep_linked(lambda number: True, lambda link, hello: links.append(link))
        realm.announce(Hello(LINK_VERSION + 1, 3), links.append)
        realm.beat()
        await settle()
    assert (links, caplog.text.count(f"Realm 3 speaks version {LINK_VERSION + 1}")) == ([], 1)


ONE, TWO, THREE = ((text, "speech") for text in ("one", "two", "three"))


@asynccontextmanager
async def clients(count):
    """Yield some clients of one gateway, and the list that will hold what it receives."""
    async with link_to(Handlers()) as (near, far):
        received, batcher = [], output_batcher(near)
        far.on_message = lambda value, number: received.append(value)
        opened = OpenSession("", "telnet", TerminalInfo(), SessionClaim(), "new")
        yield [RemoteClient(batcher, number + 1, opened) for number in range(count)], received


@in_a_loop
async def test_output_goes_together_in_its_place_and_before_the_link_closes():
    async with clients(2) as ([ada, bo], received):
        ada.show([ONE]), bo.show([ONE]), ada.show([TWO]), ada.prompt("> "), ada.ask_for_input(), ada.show([THREE])
        bo.send_verbatim("!"), bo.show([TWO])
    first = OutputBatch([ONE, TWO, THREE], [(1, [0, 1], "> ", True), (2, [0], None, False), (1, [2], None, False)])
    assert received == [first, SendVerbatim("!"), OutputBatch([TWO], [(2, [0], None, False)])]


@in_a_loop
async def test_showing_no_lines_does_not_let_a_message_overtake_a_prompt():
    async with clients(1) as ([ada], received):
        ada.show([ONE]), ada.prompt("> "), ada.show([]), ada.send_verbatim("!")
    assert received == [OutputBatch([ONE], [(1, [0], "> ", False)]), SendVerbatim("!")]


@in_a_loop
async def test_a_batch_has_a_greatest_size():
    async with clients(MAX_BATCH + 1) as (crowd, received):
        for client in crowd:
            client.show([ONE])
    assert [len(batch.clients) for batch in received] == [MAX_BATCH, 1]


@in_a_loop
async def test_a_line_that_cannot_be_sent_drops_its_client_and_costs_the_others_nothing():
    async with clients(2) as ([ada, bo], received):
        ada.end_session = ada.close
        ada.show([("\udc80", "plain")]), bo.show([ONE])
    assert [type(each).__name__ for each in received] == ["OutputBatch", "CloseClient"]
    assert received[0] == OutputBatch([ONE], [(2, [0], None, False)])


@in_a_loop
async def test_what_follows_from_dropping_a_client_does_not_overtake_the_rest_of_its_batch():
    async with clients(2) as ([ada, bo], received):
        ada.end_session = lambda reason: bo.send_verbatim("Ada has left.")
        ada.show([("\udc80", "plain")]), bo.show([ONE])
    assert received == [OutputBatch([ONE], [(2, [0], None, False)]), SendVerbatim("Ada has left.")]
