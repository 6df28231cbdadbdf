"""Running scripts: which of those that an occasion calls on may run, for whom, and what is then remembered."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from mud.core.component import NOBODY, Entity, Ref, component
from mud.core.entities import Entities
from mud.core.events import event
from mud.core.ticks import Tick
from mud.grid.geometry import squared_distance
from mud.rules.effects.base import affect, all_hold
from mud.rules.effects.chains import spend_reaction
from mud.rules.effects.placeholders import fill_placeholders
from mud.rules.kinds import Identity, Kind
from mud.rules.perception.phrases import definite_name
from mud.rules.reports import ObservableEvent, Tone, report, tell
from mud.rules.scripts.definition import Script
from mud.rules.sides import maker_of
from mud.rules.space import Position, near
from mud.rules.zone import WORLD_ID, Zone

EARSHOT = 8  # In cells, with nothing opaque between.

ScriptId = Annotated[str, Ref("script")]


@component
class Cooling:
    """A script that does not run for a hero until some tick."""

    script: ScriptId
    until: Tick


@component(name="mud.script_runs")
class ScriptRuns:
    """The scripts that have had their one run, for a hero or for the world, and a hero's cooldowns."""

    done: tuple[ScriptId, ...] = ()
    cooling: tuple[Cooling, ...] = ()


@event(name="script_ran")
class ScriptRan:
    """A script ran for a hero."""

    script: str
    hero: Entity


@event(name="spoke")
class Spoke(ObservableEvent):
    """A script's thing spoke aloud, to a hero."""

    words = '$speaker says, "$text"'
    actor: Entity
    target: Entity
    speaker: str  # The name is given even to those who only hear it.
    text: str

    def tone(self, hero: Entity) -> Tone:
        return "speech"


class ScriptCue(NamedTuple):
    """A script whose occasion has come, the heroes for whom it has, and the script's thing, if it has one."""

    script: Script
    heroes: Sequence[Entity]
    thing: Entity = NOBODY


def nearest_of_kind(zone: Zone, hero: Entity, kind: str, *, in_earshot: bool) -> Entity:
    """Return the thing of a kind that is nearest to a hero, on the whole floor or within earshot, or else NOBODY."""
    here = zone.need(hero, Position).cell
    among = near(zone, here, EARSHOT) if in_earshot else zone.entities.query(Identity, Position)
    cells = {
        each: zone.need(each, Position).cell
        for each in among
        if (identity := zone.get(each, Identity)) and identity.kind == kind
    }
    heard = [each for each in cells if not in_earshot or zone.ground.sight_lines.sees(here, cells[each], EARSHOT)]
    return min(heard, key=lambda each: squared_distance(here, cells[each]), default=NOBODY)


def is_in_place(zone: Zone, script: Script, entity: Entity) -> bool:
    return script.covers(zone.catalog, zone.place.address, zone.need(entity, Position).cell)


def _runs(entities: Entities, holder: Entity) -> ScriptRuns:
    return entities.get(holder, ScriptRuns) or ScriptRuns()


def is_available(zone: Zone, script: Script, hero: Entity) -> bool:
    """Return whether a script is neither used up nor cooling down for a hero."""
    own = _runs(zone.entities, hero)
    if script.times != "repeatedly":
        done = own.done if script.times == "once per hero" else _runs(zone.world(), WORLD_ID).done
        if script.id in done:
            return False
    return not any(each.script == script.id and each.until > zone.now for each in own.cooling)


def is_ready(zone: Zone, script: Script, hero: Entity, thing: Entity) -> bool:
    return is_available(zone, script, hero) and all_hold(zone, script.when, hero, thing)


def refusal_for(zone: Zone, cues: Iterable[ScriptCue], hero: Entity) -> str | None:
    """Return the first refusal of the scripts that would run for a hero but for their `when`."""
    scripts = (cue.script for cue in cues if hero in cue.heroes and cue.script.refusal)
    script = next((script for script in scripts if is_available(zone, script, hero)), None)
    return fill_placeholders(zone, hero, script.refusal) if script else None


def run_cues(zone: Zone, cues: Sequence[ScriptCue]) -> None:
    """Run the scripts of one occasion, in order.

    A script must be ready both before any has run and when its turn comes. So one never sets off the next by what it
    changes, and two never spend the same coin.
    """
    ready = [cue._replace(heroes=_ready_heroes(zone, cue)) for cue in cues]
    served = {hero for cue in ready for hero in cue.heroes}
    for hero in sorted({hero for cue in cues for hero in cue.heroes} - served):
        if refusal := refusal_for(zone, cues, hero):
            tell(zone, hero, refusal)
    for cue in ready:
        heroes = _ready_heroes(zone, cue)
        can_chain = cue.script.on in ("enter", "death")  # No effect speaks, gives, uses or waits.
        if heroes and (not can_chain or spend_reaction(zone, heroes[0])):
            run_script(zone, cue._replace(heroes=heroes))


def _ready_heroes(zone: Zone, cue: ScriptCue) -> list[Entity]:
    return [hero for hero in cue.heroes if is_ready(zone, cue.script, hero, cue.thing)]


def run_script(zone: Zone, cue: ScriptCue) -> None:
    """Run a script that is ready. It speaks, and acts on the ground or the world, only for the first hero."""
    script, first = cue.script, cue.heroes[0]
    if script.times == "once":
        zone.world().set(WORLD_ID, ScriptRuns((*_runs(zone.world(), WORLD_ID).done, script.id)))
    if script.says and script.thing:
        name = definite_name(zone.catalog.get(Kind, script.thing))
        text = fill_placeholders(zone, first, script.says)
        report(zone, Spoke(cue.thing, first, name[:1].upper() + name[1:], text))
    personal = [effect for effect in script.effects if effect.reach == "bodies"]
    for hero in cue.heroes:
        _note_run(zone, script, hero)
        zone.emit(ScriptRan(script.id, hero))
        if script.tells:
            tell(zone, hero, fill_placeholders(zone, hero, script.tells))
        affect(zone, script.effects if hero == first else personal, maker_of(zone, hero), hero, thing=cue.thing)


def _note_run(zone: Zone, script: Script, hero: Entity) -> None:
    old = _runs(zone.entities, hero)
    done = (*old.done, script.id) if script.times == "once per hero" else old.done
    cooling = [each for each in old.cooling if each.until > zone.now]
    if script.cooldown:
        cooling.append(Cooling(script.id, zone.now + script.cooldown))
    if (new := ScriptRuns(done, tuple(cooling))) != old:
        zone.set(hero, new)
