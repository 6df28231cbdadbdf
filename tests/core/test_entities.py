import pydantic
import pytest

from mud.core import entities as store
from mud.core.component import Count, component, decode, encode
from mud.core.entities import Entities
from mud.core.errors import MudError
from mud.core.events import MAX_CHAIN, Audience, EventQueue, Listener, event
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.core.systems import DeadlineQueue, System, Timer
from mud.core.text import clean, fold
from mud.core.ticks import Tick, rebase


@component
class Weight:
    grams: Count


@component
class Fuse:
    at: Tick


@component
class Schedule:
    length: int
    fuses: tuple[Fuse, ...]
    moments: tuple[Tick, ...]
    maybe: Tick | None


@event
class Ping:
    number: int


def test_a_watcher_finds_the_whole_of_an_entity_that_arrives():
    entities, found = Entities(), []
    entities.watch(Weight, lambda entity, old, new: found.append(entities.get(entity, Fuse)))
    entities.adopt(7, [Weight(1), Fuse(3)])
    assert found == [Fuse(3)]


def test_add_get_has_and_remove_by_type():
    entities = Entities()
    stone = entities.create(Weight(3))
    assert entities.get(stone, Weight) == Weight(3)
    assert not entities.has(stone, Fuse)
    entities.remove(stone, Weight)
    assert entities.get(stone, Weight) is None


def test_a_dead_id_reads_as_absent_and_is_never_reused():
    entities = Entities(serial=7)
    first = entities.create(Weight(1))
    entities.destroy(first)
    assert entities.get(first, Weight) is None
    assert entities.create() == first + 1 == (7 << 32) + 2


def test_queries_go_in_id_order_whatever_the_history():
    entities = Entities()
    a, b, c = (entities.create() for _ in range(3))
    for entity in (c, a, b):
        entities.set(entity, Weight(1))
    entities.tag(c, "red")
    entities.tag(a, "red", "round")
    assert entities.query(Weight) == [a, b, c]
    assert entities.query(Weight, tags=["red"]) == [a, c]
    entities.untag(a, "red")
    assert entities.query(tags=["red"]) == [c]
    assert entities.query(Weight, Fuse) == []


def test_every_change_of_shape_is_an_event():
    log = []
    entities = Entities(emit=log.append)
    stone = entities.create(Weight(1))
    entities.set(stone, Weight(2))
    entities.tag(stone, "red")
    entities.untag(stone, "red")
    entities.destroy(stone)
    assert [e for e in log if getattr(e, "kind", None) is not store.Tags] == [
        store.Created(stone),
        store.ComponentAdded(stone, Weight),
        store.TagAdded(stone, "red"),
        store.TagRemoved(stone, "red"),
        store.ComponentRemoved(stone, Weight),
        store.Destroyed(stone),
    ]


def test_the_journal_keeps_the_value_from_before_the_step():
    entities = Entities()
    stone = entities.create(Weight(1))
    entities.journal.clear()
    entities.set(stone, Weight(2))
    entities.set(stone, Weight(3))
    assert entities.journal == {(stone, Weight): Weight(1)}


def test_components_check_their_ranges_when_made_and_when_read():
    assert decode(Weight, encode(Weight(4))) == Weight(4)
    with pytest.raises(pydantic.ValidationError):
        Weight(-3)
    with pytest.raises(pydantic.ValidationError):
        decode(Weight, b'{"grams": -3}')


def test_rebase_moves_every_moment_and_nothing_else():
    assert rebase(Schedule(5, (Fuse(1),), (2, 3), 4), 10) == Schedule(5, (Fuse(11),), (12, 13), 14)
    assert rebase(Schedule(5, (), (), None), 10).maybe is None


def test_the_registry_names_components_and_refuses_a_clash():
    registry = Registry()
    registry.component(Weight)
    assert registry.components["weight"] is Weight
    with pytest.raises(MudError, match="weight"):
        registry.component(type("Weight", (), {}))


def test_events_go_through_a_queue_and_a_chain_is_bounded():
    order = []

    def echo(_, ping):
        events.emit(Ping(ping.number + 1))
        events.drain()
        order.append(ping.number)

    events = EventQueue(None, {Ping: [Listener(echo)]})
    events.emit(Ping(0))
    events.drain()
    assert order == list(range(MAX_CHAIN))


def run_timers(entities, systems, ticks):
    deadlines = DeadlineQueue(entities, systems)
    for now in range(1, ticks + 1):
        deadlines.run(now, now, lambda: None)


def test_systems_run_by_priority_and_a_moved_deadline_fires_once():
    entities, fired = Entities(), []

    def burn(now, entity):
        fired.append((now, entity))
        entities.remove(entity, Fuse)

    a, b = entities.create(Fuse(2)), entities.create(Fuse(1))
    deadlines = DeadlineQueue(entities, [Timer(Fuse, lambda f: f.at, burn, 5), System(1, fired.append, every=2)])
    entities.set(b, Fuse(2))
    for now in (1, 2, 3):
        deadlines.run(now, now, lambda: None)
    assert fired == [2, (2, a), (2, b)]
    assert len(deadlines) == 0


def test_a_capped_timer_serves_the_longest_waiting_first():
    entities, fired = Entities(), []

    def again(now, entity):
        fired.append(entity)
        entities.set(entity, Fuse(now + 1))

    a, b, c = (entities.create(Fuse(1)) for _ in range(3))
    run_timers(entities, [Timer(Fuse, lambda f: f.at, again, 0, cap=2)], 3)
    assert fired == [a, b, c, a, b, a]


def test_the_generator_is_splitmix64_and_seeds_are_text():
    rng = Rng(1234567)
    assert [rng.bits(), rng.bits()] == [6457827717110365317, 3203168211198807973]
    assert Rng.of(7, 1).state == Rng.of("7", "1").state != Rng.of(71).state
    assert {Rng.of(seed).between(1, 3) for seed in range(50)} == {1, 2, 3}


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("a\x1b[31mb\x9b2Jc", "abc"),
        ("one\r\ntwo\u2028three", "one  two three"),
        ("\x1b]0;title\x07x", "x"),
        ("abc\u202edef", "abcdef"),
        ("Jose\u0301 漢 {0} %s [/oops]", "José 漢 {0} %s [/oops]"),
        ("x" + "\u0316" * 50, "x" + "\u0316" * 4),
    ],
)
def test_text_is_cleaned_to_one_printable_line(typed, cleaned):
    assert clean(typed) == cleaned


def test_names_compare_regardless_of_case_and_form():
    assert fold("JOSE\u0301") == fold("josé")


def test_a_watcher_among_some_entities_still_hears_of_every_component_that_comes_or_goes():
    entities, among, heard = Entities(), set(), []
    stone = entities.create()
    entities.watch(Weight, lambda entity, old, new: heard.append(new), among)
    entities.set(stone, Weight(1))
    entities.set(stone, Weight(2))
    among.add(stone)
    entities.set(stone, Weight(3))
    among.clear()
    entities.remove(stone, Weight)
    assert heard == [Weight(1), Weight(3), None]


def test_a_handler_hears_only_the_events_that_its_audience_admits_at_the_time():
    members, heard = set(), []
    audiences = {
        "by field": Audience(lambda _: members, "number"),
        "while any": Audience(lambda _: members),
        "never": Audience(lambda _: None),
    }
    listeners = [
        Listener(lambda _, ping, name=name: heard.append((name, ping.number)), audience)
        for name, audience in audiences.items()
    ]
    events = EventQueue(None, {Ping: listeners})
    for number in (1, 2, 3):
        events.emit(Ping(number))
        events.drain()
        members.add(3)
    assert heard == [("while any", 2), ("by field", 3), ("while any", 3)]
