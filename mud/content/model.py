"""The base classes and value types of everything that a pack can write."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationInfo,
    model_validator,
)

from mud.content.catalog import Catalog
from mud.core.errors import suggest
from mud.core.naming import stable_name
from mud.core.ticks import TICKS_PER_SECOND

Fault = tuple[tuple[str | int, ...], str]  # The keys that lead to a value, and what is wrong with it.


@dataclass(frozen=True)
class TypeName:
    """A mark on a type, giving the name that the pack reference calls it by."""

    name: str


def _seconds_as_ticks(value: object) -> object:
    if isinstance(value, float):
        raise ValueError(f'{value} could be ticks or seconds; write whole ticks (30) or seconds ("{value}s")')
    if not isinstance(value, str):
        return value
    if not (match := re.fullmatch(r"\s*(\d{1,9}(?:\.\d{1,9})?)\s*s\s*", value)):
        raise ValueError(f'"{value}" is not a duration; write ticks (30) or seconds ("1.5s")')
    ticks = Decimal(match[1]) * TICKS_PER_SECOND
    if ticks % 1:
        raise ValueError(f'"{value}" is not a whole number of ticks; a tick is 0.05s')
    return int(ticks)


def _number_as_span(value: object) -> object:
    return (value, value) if isinstance(value, int) else value


def _in_order(value: object) -> object:
    value = _number_as_span(value)
    if isinstance(value, list | tuple) and all(isinstance(end, int) for end in value) and list(value) != sorted(value):
        raise ValueError(f"{list(value)} must be written lowest first")
    return value


@lru_cache(256)
def _one_cell(char: str) -> str:
    if unicodedata.east_asian_width(char) in "WF" or unicodedata.category(char)[0] in "MC":
        raise ValueError(f"U+{ord(char):04X} does not fill exactly one cell of a terminal; pick another character")
    return char


def _one_line(name: str) -> str:
    if "\n" in name or "\t" in name:
        raise ValueError("a name cannot hold a line break or a tab")
    return name


_End = Annotated[int, Field(ge=0, le=1_000_000)]
_Ticks = Annotated[int, Field(ge=0, le=24 * 3600 * TICKS_PER_SECOND)]
_Seconds = Annotated[str, Field(pattern=r"^ *[0-9.]+ *s *$")]
Duration = Annotated[_Ticks, BeforeValidator(_seconds_as_ticks, _Ticks | _Seconds), TypeName("duration")]
# [low, high], both included, or one number.
Span = Annotated[tuple[_End, _End], BeforeValidator(_in_order, tuple[_End, _End] | _End), TypeName("span")]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$", examples=["#ff8800"]), TypeName("colour")]
Glyph = Annotated[str, Field(min_length=1, max_length=1), AfterValidator(_one_cell)]
Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(_one_line)]
Text = Annotated[str, Field(max_length=2000)]
HelpText = Annotated[str, Field(min_length=1, max_length=8000)]


class Model(BaseModel):
    """A frozen table of TOML. A docstring under a field is its entry in the reference."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        """Yield the faults that no single field can detect. This may assume that every `Ref` names something."""
        return iter(())


class Definition(Model):
    """A `[section.id]` table. The loader fills in both names."""

    id: str = ""
    section: str = ""


class Finding(NamedTuple):
    """A fault that a check of the whole catalog has found, and the definition that it is in."""

    definition: Definition
    keys: tuple[str | int, ...]
    message: str
    harmless: bool = False  # It is then told only if the last pack wrote it, and not of what that pack has outdated.


class Strategy(Model):
    """One of a family of small registered behaviours, such as the effects.

    A pack picks the member by its key: `{ do = "heal", amount = 5 }`, or just `"heal"` if it needs no values. The
    family's base class sets `chosen_by`, and each member sets `key`.
    """

    chosen_by: ClassVar[str]
    key: ClassVar[str] = ""

    @model_validator(mode="wrap")
    @classmethod
    def _choose(cls, value: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        if cls.key or isinstance(value, cls):
            return handler(value)
        fields = {cls.chosen_by: value} if isinstance(value, str) else value
        if not isinstance(fields, dict) or not isinstance(fields.get(cls.chosen_by), str):
            raise ValueError(f'write the {_noun(cls)} as {{ {cls.chosen_by} = "NAME", ... }}')
        fields = dict(fields)
        key = fields.pop(cls.chosen_by)
        members: dict[str, type[Self]] = info.context.strategies.get(cls, {}) if info.context else {}
        if key not in members:
            hint = suggest(key, members) or f" There are: {', '.join(sorted(members))}."
            raise ValueError(f'unknown {_noun(cls)} "{key}".{hint}')
        return members[key].model_validate(fields, context=info.context)


def _noun(family: type) -> str:
    return stable_name(family).replace("_", " ")


class Part(Model):
    """A key that a feature adds to a kind of definition that another feature owns, such as a monster's `health`."""

    key: ClassVar[str] = ""


P = TypeVar("P", bound=Part)


class Composite(Definition):
    """A definition whose other keys are the registered parts of its family."""

    family: ClassVar[type[Part]]
    parts: dict[str, Any] = Field(default_factory=dict)  # By key, in key order. Packs don't write this.

    def part(self, kind: type[P]) -> P | None:
        """Return this definition's part of the given class, or None if the pack did not give it one."""
        return self.parts.get(kind.key)
