"""Checks for scripts that could never run, rounds that could not be walked, and flags that nothing sets."""

from collections.abc import Iterator

from mud.content.catalog import Catalog
from mud.content.model import Finding
from mud.core.errors import suggest
from mud.lint.sites import Sites
from mud.rules.areas import Area
from mud.rules.drawings import marked_cells
from mud.rules.effects.flags import MAX_FLAGS, ChangeCounter, FlagReader, FlagWriter, SetFlag
from mud.rules.effects.placeholders import counters_in
from mud.rules.habitat import TownPart
from mud.rules.items.using import Consumable
from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsePart
from mud.rules.scripts.definition import Script
from mud.rules.scripts.rounds import Round
from mud.rules.scripts.wires import Wire
from mud.rules.tiles import Tile
from mud.rules.town.dialogue import Dialogue

Flag = tuple[str, bool]  # A name, and whether it is the world's.


def dead_scripts(sites: Sites) -> Iterator[Finding]:
    for script in sites.catalog.all(Script).values():
        if not (script.says or script.tells or script.effects or script.on == "give"):
            yield Finding(script, (), "this script does nothing; give it `says`, `tells` or `effects`")
        if script.refusal and not script.when:
            yield Finding(script, ("refusal",), "nobody would be told this, since there is no `when` to fail")
        for key, reason in _why_never_run(sites.catalog, script):
            yield Finding(script, (key,), f"this script could never run: {reason}")


def _why_never_run(catalog: Catalog, script: Script) -> Iterator[tuple[str, str]]:
    if script.area and script.spot and script.on != "death":
        area = catalog.get(Area, script.area)
        tile = catalog.get(Tile, area.legend[area.spots[script.spot]].tile)
        if not (tile.walkable or tile.is_way):
            yield "spot", f'no hero can stand on "{tile.id}", which is drawn there'
    if not script.thing:
        return
    kind = catalog.get(Kind, script.thing)
    if script.on == "use" and not (kind.part(UsePart) or kind.part(Consumable)):
        yield "thing", f'"{kind.id}" has no `use` or `consume`'
    if script.on == "give" and kind.section in ("class", "item"):
        yield "thing", f'only a person, a monster or a fixture is given things; "{kind.id}" may be meant as the `item`'
    if script.on == "death" and not kind.parts.keys() & {"health", "triggers", "trap", "use", "hurtbox"}:
        yield "thing", f'"{kind.id}" has no `health`'
    homes = _homes(catalog, kind) if kind.section == "person" and "found" not in kind.parts else []
    if script.area and homes and script.area not in (home.id for home in homes):
        yield "area", f'"{kind.id}" is in "{homes[0].id}", and not in "{script.area}"'


def _homes(catalog: Catalog, kind: Kind) -> list[Area]:
    """Return the drawn areas that place a kind, by its claim to a spot or by their legends."""
    claim = kind.part(TownPart)
    drawn = [
        area
        for area in catalog.all(Area).values()
        if any(area.legend[mark].kind == kind.id for mark in marked_cells(area.map))
    ]
    return [*(claim.areas(catalog) if claim else []), *drawn]


def broken_rounds(sites: Sites) -> Iterator[Finding]:
    for site in sites.of(Round):
        kind = sites.catalog.get(Kind, site.definition.id)
        if kind.fights or not kind.acts:
            yield site.finding("only a person or a fixture that does not fight can walk a round")
        elif "mind" in kind.parts:
            yield site.finding("its `mind` decides where it goes, so it would not walk this round; drop one of them")
        elif homes := _homes(sites.catalog, kind):
            for spot in dict.fromkeys(site.model.spots):
                if all(reasons := [home.why_no_spot(spot) for home in homes]):
                    yield site.finding(str(reasons[0]), "spots")._replace(harmless=True)


def missing_flags(sites: Sites) -> Iterator[Finding]:
    """Yield each place that reads a flag or a counter which nothing makes other than 0."""
    written = {(site.model.name, site.model.world) for site in sites.of(FlagWriter) if _can_set(site.model)}
    for (name, world), place in _readings(sites):
        if (name, world) in written:
            continue
        if (name, not world) in written:
            remedy = f" Something sets {'a hero' if world else 'the world'}'s; both need the same `world`."
        else:
            remedy = suggest(name, {each for each, _ in written}) or ' Set it with the effect "flag" or "counter".'
        yield place._replace(message=f"""nothing sets {"the world" if world else "a hero"}'s "{name}".{remedy}""")
    for world in (False, True):
        if sum(each == world for _, each in written) > MAX_FLAGS:
            last = [site for site in sites.of(FlagWriter) if site.model.world == world][-1]
            yield last.finding(f"a hero, or the world, can hold {MAX_FLAGS} flags and counters, and the packs set more")


def _can_set(effect: FlagWriter) -> bool:
    return not isinstance(effect, SetFlag | ChangeCounter) or effect.new_value(0) != 0


def _readings(sites: Sites) -> Iterator[tuple[Flag, Finding]]:
    """Yield each flag or counter that something reads, with a finding that has its place and no message yet."""
    for site in sites.of(FlagReader):
        yield (site.model.name, site.model.world), site.finding("", "name")
    for wire in sites.catalog.all(Wire).values():
        yield (wire.flag, True), Finding(wire, ("flag",), "")
    for script in sites.catalog.all(Script).values():
        for key, text in script.texts.items():
            yield from ((flag, Finding(script, (key,), "")) for flag in counters_in(text))
    for dialogue in sites.catalog.all(Dialogue).values():
        for keys, text in dialogue.texts():
            yield from ((flag, Finding(dialogue, keys, "")) for flag in counters_in(text))
