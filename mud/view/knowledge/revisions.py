"""Notes which creatures each step has touched, so that a screen redraws only those."""

from collections import defaultdict

from mud.core.component import Entity
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.energy import Energy
from mud.rules.ai.mind import Mind
from mud.rules.allies.band import Duty
from mud.rules.belongings import Held
from mud.rules.combat.health import Dead, Health
from mud.rules.effects.statuses import Statuses
from mud.rules.followers import Follower
from mud.rules.items.equipment import Worn
from mud.rules.items.handling import LootHistory
from mud.rules.items.identification import ItemKnowledge
from mud.rules.items.improving import Improvements
from mud.rules.items.stacks import InventoryLetter, Marked, Purse, Stack
from mud.rules.items.tools import SpentCharges
from mud.rules.kinds import Identity
from mud.rules.movement.interact import UsedOnce
from mud.rules.perception.lamps import Lamp
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.progression.experience import Experience
from mud.rules.progression.recovery import Recovery
from mud.rules.progression.skills import Skills
from mud.rules.sides import Side
from mud.rules.space import Position
from mud.rules.states.definition import CombatMachine, MovementMachine
from mud.rules.stats import Modifiers
from mud.rules.town.quests import Journal
from mud.rules.turns import Retired
from mud.rules.zone import Zone

# A component that the full screen shows must be listed here, or be in a stamp of its own.
_SHOWN_OF_CREATURES = (Identity, Health, MovementMachine, CombatMachine, Side, Statuses, Follower)
_SHOWN_OF_OWN_HERO = (
    *(Caster, Energy, Modifiers, Dead, Retired),
    *(Experience, Skills, Improvements, Purse, Journal, ItemKnowledge, UsedOnce, LootHistory),
)
_MAKE_A_VIEWPOINT = (Position, MapMemory, Sightings, Lamp, Recovery)
_SHOWN_OF_ITEMS = (Stack, Worn, InventoryLetter, Marked, SpentCharges)


class SheetToken:
    """The token for what a hero knows of itself."""

    is_still = False  # It has been found that none of that changes with time alone, as a cooldown does.


class Revisions:
    """A zone's tokens for its creatures. Each is a bare object, which is replaced when what it stands for changes.

    Unlike a counter, a token never comes again, even in another zone or after this one has been read afresh.
    """

    def __init__(self, zone: Zone) -> None:
        self.looks = defaultdict[Entity, object](object)  # For what others see of a creature, but not its cell.
        self.sheets = defaultdict[Entity, SheetToken](SheetToken)  # For that, and a hero's own stats and pack.
        self.viewpoints = defaultdict[Entity, object](object)  # For where a hero is, and all that a step changes.
        self._held = zone.entities.table(Held)
        watch = zone.entities.watch
        for kinds, watcher in (
            (_SHOWN_OF_CREATURES, self._on_look),
            (_SHOWN_OF_OWN_HERO, self._on_sheet),
            (_MAKE_A_VIEWPOINT, self._on_viewpoint),
            (_SHOWN_OF_ITEMS, self._on_item),
        ):
            for kind in kinds:
                watch(kind, watcher)
        watch(Held, self._on_held)
        watch(Side, self._on_side)
        watch(Mind, self._on_mind)
        watch(Duty, self._on_duty)

    def _on_look(self, entity: Entity, old: object, new: object) -> None:
        self.looks.pop(entity, None)
        self.sheets.pop(entity, None)

    def _on_sheet(self, entity: Entity, old: object, new: object) -> None:
        self.sheets.pop(entity, None)

    def _on_viewpoint(self, entity: Entity, old: object, new: object) -> None:
        self.viewpoints.pop(entity, None)

    def _on_item(self, item: Entity, old: object, new: object) -> None:
        if held := self._held.get(item):
            self.sheets.pop(held.by, None)

    def _on_held(self, item: Entity, old: Held | None, new: Held | None) -> None:
        for held in filter(None, (old, new)):
            self.sheets.pop(held.by, None)

    def _on_side(self, entity: Entity, old: Side | None, new: Side | None) -> None:
        if old:  # It has gone or changed sides, so whoever was after it may no longer be feuding.
            self.looks.clear()

    def _on_mind(self, entity: Entity, old: Mind | None, new: Mind | None) -> None:
        if not (old and new and old.target == new.target):
            self.looks.pop(entity, None)

    def _on_duty(self, entity: Entity, old: Duty | None, new: Duty | None) -> None:
        if not (old and new and (old.post, old.quarry, old.target) == (new.post, new.quarry, new.target)):
            self.looks.pop(entity, None)
