from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.core.state_machine import (
    HISTORY,
    MAX_STACK,
    IllegalTransition,
    Machine,
    MachineDriver,
    State,
    StateBehaviour,
    StateChart,
)


class Noting(StateBehaviour):
    def __init__(self, name):
        self.name = name

    def enter(self, context):
        context.log.append(f"+{self.name}")
        if onward := context.on_entry.get(self.name):
            context.driver.go(context, onward)
            context.log.append(f"asked {onward}")

    def exit(self, context):
        context.log.append(f"-{self.name}")

    def resume(self, context):
        context.log.append(f"resume {self.name}")

    def tick(self, context):
        context.log.append(f"tick {self.name}")
        return False

    def handle(self, context, command):
        context.log.append(f"{command} {self.name}")
        return command == self.name


INTERRUPTS = [f"stun{i}" for i in range(MAX_STACK + 1)]
SHAPE = {
    "calm": {"to": ("alert",)},
    "alert": {"first": "hunt", "to": ("alert", "rest")},
    "hunt": {"parent": "alert", "first": "chase"},
    "chase": {"parent": "hunt"},
    "attack": {"parent": "hunt"},
    "rest": {"lasts": 5, "then": "calm"},
} | {name: {} for name in INTERRUPTS}
CHART = StateChart({name: State(name, Noting(name), **fields) for name, fields in SHAPE.items()})


class Bench:
    def __init__(self, start="calm", **on_entry):
        self.now, self.machine, self.log, self.on_entry = 0, Machine("test"), [], on_entry
        self.driver = MachineDriver(lambda _: CHART)
        self.driver.start(self, start)

    def read(self):
        return self.machine

    def write(self, machine):
        self.machine = machine

    def changed(self, how, before, after):
        pass

    def after(self, verb, *arguments):
        before = len(self.log)
        getattr(self.driver, verb)(self, *arguments)
        return self.log[before:]


def test_parents_are_entered_first_and_stay_while_their_children_change():
    bench = Bench()
    assert bench.after("go", "alert") == ["-calm", "+alert", "+hunt", "+chase"]
    assert bench.after("go", "attack") == ["-chase", "+attack"]
    assert bench.after("go", "rest") == ["-attack", "-hunt", "-alert", "+rest"]


def test_each_parent_hands_ticks_and_input_to_its_child():
    bench = Bench("chase")
    assert bench.after("tick") == ["tick alert", "tick hunt", "tick chase"]
    assert bench.after("handle", "hunt") == ["hunt alert", "hunt hunt"]


def test_a_fourth_level_is_refused():
    with pytest.raises(ValueError, match="more than 3 levels"):
        StateChart({**CHART.states, "deep": State("deep", StateBehaviour(), parent="chase")})


def test_only_the_uncovered_state_is_told_that_it_resumes():
    bench = Bench()
    bench.after("push", "stun0")
    bench.after("push", "stun1")
    assert bench.after("pop", "stun0") == ["-stun0"]
    assert bench.after("pop", "stun1") == ["-stun1", "resume calm"]
    assert bench.after("pop", "calm") == []


def test_the_stack_and_the_history_are_bounded():
    bench = Bench()
    for name in INTERRUPTS:
        bench.after("push", name)
    assert len(bench.machine.stack) == MAX_STACK
    for name in INTERRUPTS:
        bench.after("pop", name)
    assert len(bench.machine.history) == HISTORY
    assert bench.machine.history[-1].how == "pop"


def test_a_transition_asked_for_during_another_is_deferred():
    bench = Bench(alert="attack")
    assert bench.after("go", "alert") == ["-calm", "+alert", "asked attack", "+hunt", "+chase", "-chase", "+attack"]


def test_states_that_bounce_for_ever_are_stopped():
    with pytest.raises(IllegalTransition, match="in a row"):
        Bench("chase", chase="attack", attack="chase")


def test_guards_refuse_what_they_do_not_list():
    with pytest.raises(IllegalTransition, match='"calm" to "rest"'):
        Bench().after("go", "rest")


def test_a_timed_state_goes_on_or_is_popped():
    bench = Bench("rest")
    assert bench.machine.due() == 5
    bench.after("push", "stun0", 9)
    assert bench.machine.due() == 9
    assert bench.after("time_out") == ["-stun0", "resume rest"]
    assert bench.after("time_out") == ["-rest", "+calm"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["go", "push", "pop"]), st.sampled_from(sorted(SHAPE))), max_size=30))
def test_every_enter_has_exactly_one_exit(moves):
    bench = Bench()
    for verb, state in moves:
        if verb != "go" or CHART.allows(bench.machine.state, state):
            bench.after(verb, state)
    bench.after("stop")
    entered, left = (Counter(line[1:] for line in bench.log if line[0] == sign) for sign in "+-")
    assert entered == left
