"""The list of checks for dead content, and the function that runs them."""

from collections.abc import Sequence
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.loader import locate_findings
from mud.content.problems import Problem
from mud.core.registry import Registry
from mud.lint import contexts, parts, places, scripts, sources, wiring
from mud.lint.reach import proofs
from mud.lint.sites import Sites
from mud.sim.features import with_built_in_pack

# What can't work where it is written.
MISPLACED = (
    parts.useless_parts,
    contexts.useless_effects,
    contexts.impossible_conditions,
    places.homeless_content,
    places.unused_regions,
    places.faulty_drawings,
    places.lost_finale,
    scripts.dead_scripts,
    scripts.broken_rounds,
)
# What waits for something that no pack provides.
UNPROVIDED = (
    wiring.loose_wires,
    sources.missing_tags,
    sources.missing_statuses,
    sources.missing_items,
    scripts.missing_flags,
    proofs.closed_ways,
    proofs.overdrawn_groups,
    proofs.dead_ends,
)


def find_dead_content(
    registry: Registry, catalog: Catalog, packs: Sequence[Path], *, with_plugins: bool = False
) -> list[Problem]:
    """Return the dead content of the catalog that was loaded from `packs`, by file and line.

    A plugin's code might give any tag, status, item, flag or wire, or move a hero. `with_plugins` leaves those out.
    """
    sites, checks = Sites(catalog), MISPLACED if with_plugins else MISPLACED + UNPROVIDED
    return locate_findings(registry, with_built_in_pack(packs), (each for check in checks for each in check(sites)))
