"""Abilities as packs define them: a shape, a list of effects, a cost and timings."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Colour, Definition, Duration, Fault, Model, Name, Text
from mud.core.component import Count, Ref, Word
from mud.core.naming import known_as
from mud.core.ticks import ACTION, format_turns
from mud.rules.abilities.shapes import Shape
from mud.rules.effects.base import Effect, describe_effects
from mud.rules.reports import Wording
from mud.rules.roles import DEFAULTS, MACHINES
from mud.rules.sides import Hits
from mud.rules.states.definition import MachineDefinition

AbilityId = Annotated[str, Ref("ability")]

MIN_HEAVY_WINDUP = 24  # 1.2 s, so that live play is a matter of tactics and not of reflexes.
MAX_COMBO = 4


class Combo(Model):
    """The sequence of abilities that unlocks a finisher."""

    after: Annotated[tuple[AbilityId, ...], Field(min_length=1, max_length=MAX_COMBO)]
    """What must have been used last, in order. "melee" is any plain attack."""
    within: Annotated[Duration, Field(ge=1)]
    """The most time from the first of those to the finisher."""


@known_as("ability")
class Ability(Definition):
    """An ability, or in the section `attack` a plain attack: a shape, and the effects applied to what it covers."""

    name: Name
    """What players see and type."""
    description: Text = ""
    """Shown with it in menus."""
    colour: Colour = "#ffffff"
    """The colour of the flash over its cells."""
    shape: Shape
    """The cells that it covers."""
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]
    """Applied in order to what it covers."""
    hits: Hits = "foes"
    """Whom it catches. "allies" includes its user."""
    cost: Count = 0
    """How much of the caster's energy a use takes."""
    cooldown: Duration = 0
    """How long before it can be used again. With several charges, how long each takes to come back."""
    charges: Annotated[int, Field(ge=1, le=9)] = 1
    """How many uses it can hold."""
    global_cooldown: Duration = ACTION
    """How long it keeps every other ability waiting. Plain attacks neither heed nor start it."""
    windup: Duration = 0
    """Its casting time. The caster can do nothing else, and the cells are marked."""
    heavy: bool = False
    """The wind-up is drawn out until everyone in the marked cells has had a turn."""
    fragile: bool = False
    """Any damage interrupts the wind-up. A stun or a shove always does."""
    recovery: Annotated[Duration, Field(ge=1)] = ACTION
    """How long before the caster acts again."""
    state: Word | None = None
    """A timed state that it pushes on the caster's combat machine."""
    combo: Combo | None = None
    """Makes it a finisher, which can be used only after this sequence."""
    words: Wording | None = None
    """The message when it is used, if not "$actor [use|uses] NAME."."""
    warning: Wording | None = None
    """The message when its wind-up begins."""

    @property
    def plain(self) -> bool:
        """Whether this is a plain attack, which silence and the global cooldown do not stop."""
        return self.section == "attack"

    def describe_combo(self, catalog: Catalog) -> str:
        after = self.combo.after if self.combo else ()
        return ", then ".join("an attack" if id == DEFAULTS.attack else catalog.get(Ability, id).name for id in after)

    def facts(self, catalog: Catalog) -> list[str]:
        """Return sentences that tell a player its effects, shape and timing."""
        timing = []
        if self.windup:
            timing.append(f"winds up for {format_turns(self.windup)}")
        if self.charges > 1:
            timing.append(f"{self.charges} charges")
        if self.cooldown:
            timing.append(f"back in {format_turns(self.cooldown)}")
        if not self.plain and self.global_cooldown > self.windup + max(ACTION, self.recovery):
            timing.append(f"no other ability for {format_turns(self.global_cooldown)}")
        lines = [describe_effects(catalog, self.effects), self.shape.describe(), ", ".join(timing)]
        if self.combo:
            lines.append(f"a finisher: it follows {self.describe_combo(catalog)}")
        return [line[0].upper() + line[1:] + "." for line in lines if line]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.heavy and self.windup < MIN_HEAVY_WINDUP:
            yield ("windup",), f"a heavy blow must wind up for at least {MIN_HEAVY_WINDUP} ticks (1.2s)"
        if self.charges > 1 and not self.cooldown:
            yield ("charges",), "charges need a `cooldown`, which is how long each takes to come back"
        if self.state and self.state not in catalog.get(MachineDefinition, MACHINES.fighting).states:
            yield ("state",), f'the combat machine has no state "{self.state}"'
