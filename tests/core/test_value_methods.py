"""Components, events and messages compare, hash and print as plain dataclasses do."""

import copy
from dataclasses import FrozenInstanceError, dataclass, field

import pydantic
import pytest
from pydantic import Field, ValidationError, field_validator

from mud.core.component import component, decode, encode
from mud.core.events import event
from mud.core.registry import Registry


def declare_all(decorator):
    @decorator
    class Empty:
        pass

    @decorator
    class Base:
        a: int
        secret: str = field(default="", repr=False)
        note: str = field(default="", compare=False)

    @decorator
    class Heir(Base):
        b: int = 0

    @decorator
    class Named:
        a: int

        def __repr__(self):
            return "its own"

    bases = [Base(1), Base(1), Base(2), Base(1, "x"), Base(1, note="x")]
    return [Empty(), Empty(), *bases, Heir(1), Heir(1, b=2), Named(1), Named(1), 1]


@pytest.mark.parametrize("decorator", [component, event])
def test_they_agree_with_a_frozen_dataclass(decorator, monkeypatch):
    monkeypatch.setattr("mud.core.events.EVENT_CLASSES", {})
    ours, plain = declare_all(decorator), declare_all(dataclass(frozen=True))
    assert [[a == b for a in ours] for b in ours] == [[a == b for a in plain] for b in plain]
    assert len(set(ours)) == len(set(plain))
    assert [repr(each).rpartition(">.")[2] for each in ours] == [repr(each).rpartition(">.")[2] for each in plain]


@component
class Measured:
    length: int = Field(default=2, ge=0)

    @field_validator("length")
    @classmethod
    def _rounded_down_to_even(cls, length):
        return length - length % 2


@component
@dataclass(frozen=True)
class Boxed:
    inner: Measured


def test_a_component_may_use_pydantics_fields_and_validators_or_be_a_dataclass_already():
    assert (Measured().length, Measured(5).length) == (2, 4)
    assert decode(Boxed, encode(Boxed(Measured(5)))) == Boxed(Measured(4))
    with pytest.raises(ValidationError, match="1 validation error for Measured"):
        Measured(-1)
    with pytest.raises(ValidationError, match="1 validation error for Boxed"):
        Boxed(3)


@component
class Weighed(Measured):
    weight: int = 1


@pytest.mark.parametrize("value", [Measured(4), Weighed(4, 3)])
def test_a_component_is_frozen_and_can_be_copied(value):
    with pytest.raises(FrozenInstanceError, match="cannot assign to field 'length'"):
        value.length = 6
    with pytest.raises(FrozenInstanceError, match="cannot delete field 'length'"):
        del value.length
    assert copy.copy(value) == copy.deepcopy(value) == value


def test_a_plugin_may_register_a_pydantic_dataclass_of_its_own():
    @pydantic.dataclasses.dataclass(frozen=True)
    class Candle:
        wax: int = Field(ge=0)

    registry = Registry()
    registry.plugin = "candles"
    registry.component(Candle)
    assert decode(registry.components["candle"], encode(Candle(3))) == Candle(3)


def test_a_field_whose_type_is_not_yet_defined_is_named_and_works_once_it_is(monkeypatch):
    @component
    class Early:
        late: "Late"  # noqa: F821

    with pytest.raises(NameError, match="'Late' is not defined"):
        Early(1)
    monkeypatch.setitem(globals(), "Late", int)
    assert decode(Early, encode(Early(1))).late == 1
