"""Fills a Registry with the built-in features and the host's plugins, which register alike, and loads the packs."""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.loader import load_catalog
from mud.content.packs import is_standalone
from mud.core.bundled import bundled_folder
from mud.core.registry import Registry
from mud.dungeon import layouts, redrawing, regions, relinking, vaults
from mud.rules import (
    abilities,
    activities,
    ai,
    allies,
    areas,
    belongings,
    campaign,
    effects,
    factions,
    followers,
    habitat,
    heroes,
    items,
    kinds,
    lighting,
    progression,
    rooms,
    scripts,
    sides,
    space,
    stats,
    terrain,
    tiles,
    town,
    turns,
    zone,
)
from mud.rules.abilities import reactions, triggers
from mud.rules.combat import health, hitbox, hurtbox
from mud.rules.effects import split_and_swap, statuses
from mud.rules.movement import interact, itinerary, links, travel, walking, ways
from mud.rules.multiplayer import lingering, lost_packs, other_realms, parties, restock, socials, trading
from mud.rules.perception import light, memory, sight
from mud.rules.progression import area_rules, bargains, endings
from mud.rules.states import definition, machines
from mud.sim import delves, directives, falling, party_directives, roster, staging, tools, transit, world_flags
from mud.sim.moving import directives as moving_directives
from mud.sim.moving import renaming
from mud.sim.plugins import Plugin, enable_plugins

# Handlers, hooks and systems of equal priority run in this order, so changing it changes the rules. Add at the end.
FEATURES = (
    abilities,
    activities,
    belongings,
    definition,
    effects,
    endings,
    trading,
    light,
    progression,
    habitat,
    health,
    heroes,
    hitbox,
    hurtbox,
    interact,
    items,
    itinerary,
    kinds,
    lingering,
    machines,
    memory,
    ai,
    parties,
    lost_packs,
    restock,
    sides,
    sight,
    space,
    stats,
    statuses,
    terrain,
    tiles,
    town,
    travel,
    split_and_swap,
    triggers,
    reactions,
    turns,
    walking,
    zone,
    layouts,
    regions,
    vaults,
    party_directives,
    delves,
    directives,
    falling,
    roster,
    staging,
    transit,
    campaign,
    areas,
    rooms,
    links,
    ways,
    redrawing,
    relinking,
    scripts,
    world_flags,
    tools,
    area_rules,
    bargains,
    lighting,
    factions,
    followers,
    allies,
    other_realms,
    moving_directives,
    socials,
    renaming,
)


def built_in_registry() -> Registry:
    """Return a Registry that holds the game's own features."""
    registry = Registry()
    for feature in FEATURES:
        feature.register(registry)
    return registry


def build_registry(plugins: Sequence[Plugin] = ()) -> Registry:
    """Return a Registry that holds the game's own features, and then the plugins."""
    registry = built_in_registry()
    enable_plugins(registry, plugins)
    return registry


def load_world(packs: Sequence[Path] = (), plugins: Sequence[Plugin] = (), text: str = "") -> tuple[Registry, Catalog]:
    """Build the Registry, and load the built-in packs, then `packs` in order, then the TOML in `text`."""
    registry = build_registry(plugins)
    names = [plugin for plugin in plugins if isinstance(plugin, str)]
    # A function has no name, so it may be any plugin that a pack asks for.
    known = names if len(names) == len(plugins) else None
    return registry, load_catalog(registry, with_built_in_pack(packs), text, known)


def with_built_in_pack(packs: Sequence[Path]) -> list[Path]:
    """Return the folders to load, in order: the base, the campaign unless `packs` hold a whole game, and `packs`."""
    world = bundled_folder("world")
    base, stock_game = world / "base", world / "campaign"
    # Naming `world`, or the base, asks for what is laid anyway.
    own = list(dropwhile(lambda pack: pack.resolve() in (world.resolve(), base.resolve()), packs))
    return [base, *own] if any(is_standalone(pack) for pack in own) else [base, stock_game, *own]
