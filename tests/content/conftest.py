"""A small vocabulary of its own, so that these tests are about packs and not about the game's rules."""

from typing import Annotated, ClassVar, Literal

import pytest
from pydantic import Field, model_validator

from mud.content.loader import load_catalog
from mud.content.model import Colour, Composite, Definition, Duration, Glyph, Model, Name, Part, Span, Strategy, Text
from mud.content.problems import Problems
from mud.core.component import Ref
from mud.core.registry import Registry


class Trick(Strategy):
    chosen_by: ClassVar[str] = "do"


class Bite(Trick):
    key: ClassVar[str] = "bite"
    harm: Span = (1, 1)


class Call(Trick):
    key: ClassVar[str] = "call"
    friend: Annotated[str, Ref("bird")] | Literal["itself"]


class BeastPart(Part):
    pass


class Life(BeastPart):
    key: ClassVar[str] = "life"
    most: Annotated[int, Field(ge=1, le=99)]

    @model_validator(mode="before")
    @classmethod
    def _number(cls, value):
        return value if isinstance(value, dict) else {"most": value}


class Flies(BeastPart):
    key: ClassVar[str] = "flies"


class Den(Model):
    map: str

    def faults(self, catalog):
        for row, line in enumerate(self.map.splitlines()):
            if "?" in line:
                yield ("map", row), "a hole in the den"


class Beast(Composite):
    family: ClassVar[type[Part]] = BeastPart
    name: Name
    note: Text = ""
    symbol: Glyph = "b"
    colour: Colour = "#ffffff"
    nap: Duration = 0
    mood: Literal["calm", "cross"] | Annotated[int, Field(ge=0, le=3)] = "calm"
    trick: Trick | None = None
    tricks: tuple[Trick, ...] = ()
    fears: dict[Annotated[str, Ref("beast")], Annotated[int, Field(ge=0, le=9)]] = Field(default_factory=dict)
    den: Den | None = None


class Story(Definition):
    about: Annotated[str, Ref("beast")]

    def faults(self, catalog):
        if catalog.get(Beast, self.about).name == "nobody":
            yield ("about",), "a story needs somebody"


class Shelf:
    """Writes packs into a folder and loads them."""

    def __init__(self, folder):
        self.folder = folder
        self.registry = Registry()
        self.registry.section("bird", Beast)
        self.registry.section("cat", Beast)
        self.registry.section("story", Story)
        self.registry.strategy(Trick, Bite, Call)
        self.registry.strategy(BeastPart, Life, Flies)
        self._packs = 0

    def pack(self, content="", manifest="", name=None):
        self._packs += 1
        folder = self.folder / (name or f"pack{self._packs}")
        folder.mkdir()
        (folder / "pack.toml").write_text(f'name = "{folder.name}"\nversion = "1.2"\n{manifest}', "utf-8")
        (folder / "a.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    def load(self, *packs):
        return load_catalog(self.registry, [self.pack(p) if isinstance(p, str | bytes) else p for p in packs])

    def beast(self, id, *packs):
        return self.load(*packs).get(Beast, id)

    def problems(self, *packs):
        with pytest.raises(Problems) as caught:
            self.load(*packs)
        return str(caught.value).replace(str(self.folder), "").replace("\\", "/").splitlines()


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)
