"""Checks that each `remote` effect has a wire, and each wire a `remote` effect."""

from collections.abc import Iterator

from mud.content.model import Finding
from mud.dungeon.vaults import Vault
from mud.lint.contexts import owners_of, used_thing
from mud.lint.sites import Site, Sites
from mud.rules.areas import Area
from mud.rules.drawings import LegendEntry, marked_cells
from mud.rules.habitat import FoundPart, TownPart
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Remote


def loose_wires(sites: Sites) -> Iterator[Finding]:
    wires = [site for site in sites.of(LegendEntry) if site.model.wire and is_drawn(site)]
    chosen = {kind.id for wire in wires if wire.model.any for kind in kinds_for(sites, wire.model)}
    wired = chosen | {wire.model.kind for wire in wires}
    remotes = [site for site in sites.of(Remote) if used_thing(site)]
    for site in remotes:
        owners = owners_of(sites, site)
        if owners and not any(owner.id in wired for owner in owners):
            remedy = (
                f'draw it in an area or a vault, as {{ kind = "{owners[0].id}", wire = "CHARACTER" }} in the legend'
            )
            yield site.finding(f"nothing is wired to this `remote`, so it would do nothing; {remedy}")
        elif isinstance(kind := site.definition, Kind) and _does_nothing_else(site):
            message = "one placed by this is wired to nothing, so its `remote` would do nothing"
            if kind.part(TownPart):
                yield Finding(kind, (TownPart.key,), message)
            elif kind.part(FoundPart) and kind.id not in chosen:
                yield Finding(kind, (FoundPart.key,), message)
    with_remote = {owner.id for site in remotes for owner in owners_of(sites, site)}
    for wire in wires:
        if not any(kind.id in with_remote for kind in kinds_for(sites, wire.model)):
            yield wire.finding("nothing that stands here has a `remote` effect to send along this wire", "wire")


def is_drawn(site: Site[LegendEntry]) -> bool:
    """Return whether a map uses a character of its legend, much of which is usually inherited."""
    return isinstance(site.definition, Vault | Area) and str(site.keys[-1]) in marked_cells(site.definition.map)


def kinds_for(sites: Sites, mark: LegendEntry) -> list[Kind]:
    """Return the kinds that a character of a map can stand for."""
    if mark.kind:
        return [sites.catalog.get(Kind, mark.kind)]
    found = [kind for kind in sites.catalog.section(Kind, mark.any or "") if kind.part(FoundPart)]
    return [kind for kind in found if mark.tag is None or mark.tag in kind.tags]


def _does_nothing_else(site: Site[Remote]) -> bool:
    return all(isinstance(effect, Remote) for effect in getattr(site.parents[-1], "effects", ()))
