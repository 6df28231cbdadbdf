"""Says which further scopes must be read in order to reconcile some of a server's."""

from collections.abc import Collection, Iterable

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.rules.areas import starting_floor
from mud.sim.changes import Row
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.roster import RosterEntry
from mud.sim.scopes import hero_scope


def safe_scope(catalog: Catalog) -> str:
    """Name the scope to which the lost packs of a damaged floor go."""
    return starting_floor(catalog).address().scope


def related_scopes(registry: Registry, world: Iterable[Row], targets: Collection[str], *, everyone: bool) -> list[str]:
    """Name the scopes that the heroes of `targets` are in now; or, for `everyone`, those of all who are present.

    A hero's own scope is empty while it is in a zone, and one that was set aside must not come back beside it.
    """
    present = [presence for _, presence in SavedGame(registry, world).each(RosterEntry)]
    return sorted({each.scope for each in present if everyone or hero_scope(each.key) in targets})
