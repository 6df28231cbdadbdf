"""Scripts on "use" and on "death"."""

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.grid.geometry import squared_distance
from mud.rules.combat.health import Died
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import Identity
from mud.rules.movement.interact import KindUsed
from mud.rules.progression.credit import credited_heroes
from mud.rules.scripts.definition import scripts_on
from mud.rules.scripts.running import ScriptCue, is_in_place, run_cues
from mud.rules.space import Position
from mud.rules.zone import Zone


def _on_use(zone: Zone, used: KindUsed) -> None:
    if zone.has(hero := used.actor, PlayerHero):
        scripts = [each for each in scripts_on(zone.catalog, "use", zone.place.address.area) if each.thing == used.kind]
        run_cues(zone, [ScriptCue(script, [hero], used.thing) for script in scripts if is_in_place(zone, script, hero)])


def _on_death(zone: Zone, death: Died) -> None:
    dead, identity = death.actor, zone.get(death.actor, Identity)
    if identity is None or not zone.has(dead, Position):
        return
    is_hero = zone.has(dead, PlayerHero)
    scripts = [
        script
        for script in scripts_on(zone.catalog, "death", zone.place.address.area)
        if (script.thing == identity.kind if script.thing else is_hero) and is_in_place(zone, script, dead)
    ]
    if scripts:
        concerned = [dead] if is_hero else credited_heroes(zone, death) or _nearest_hero(zone, death)
        run_cues(zone, [ScriptCue(script, concerned, dead) for script in scripts])


def _nearest_hero(zone: Zone, death: Died) -> list[Entity]:
    """Choose a hero for a death that counts for nobody, so that a gate which waits on it still opens."""
    if zone.has(death.killer.entity, PlayerHero):
        return [death.killer.entity]
    cell = zone.need(death.actor, Position).cell
    return sorted(heroes(zone), key=lambda hero: squared_distance(cell, zone.need(hero, Position).cell))[:1]


def register(registry: Registry) -> None:
    registry.on(KindUsed, _on_use)
    registry.on(Died, _on_death, 200)  # After a hero who outlives its death has been revived.
