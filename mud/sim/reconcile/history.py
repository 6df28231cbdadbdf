"""What a save remembers of all the content that it has been played with, for when some of that is gone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mud.content.catalog import Catalog
from mud.content.model import Definition
from mud.core.naming import stable_name
from mud.core.registry import Registry
from mud.rules.roles import TILES
from mud.rules.tiles import Tile

BySectionAndId = dict[str, dict[str, str]]


@dataclass(frozen=True)
class ContentHistory:
    """Facts about past content. A hero may stay offline through many changes, and is reconciled across them all."""

    tiles: dict[str, str] = field(default_factory=dict)  # The stand-in for each tile.
    renames: BySectionAndId = field(default_factory=dict)  # Every rename that a pack has declared.
    labels: BySectionAndId = field(default_factory=dict)  # What a player would call each thing: `item "iron key"`.

    def including(self, registry: Registry, catalog: Catalog) -> "ContentHistory":
        """Return this history with the current content added to it."""
        renames = {section: dict(ids) for section, ids in self.renames.items()}
        for (section, old), new in catalog.renames.items():
            renames.setdefault(section, {})[old] = new
        labels = {section: dict(ids) for section, ids in self.labels.items()}
        for model in set(registry.sections.values()):
            definitions: Mapping[str, Definition] = catalog.all(model)
            for id, definition in definitions.items():
                if name := getattr(definition, "name", None):
                    labels.setdefault(stable_name(model), {})[id] = f'{definition.section} "{name}"'
        tiles = self.tiles | {id: _stand_in_for(tile) for id, tile in catalog.all(Tile).items()}
        return ContentHistory(tiles, renames, labels)

    def later_ids(self, section: str, id: str) -> list[str]:
        """Return an id, then each that it has been renamed to in turn."""
        ids, renames = [id], self.renames.get(section, {})
        while (new := renames.get(ids[-1])) and new not in ids:
            ids.append(new)
        return ids

    def label(self, registry: Registry, reference: str) -> str:
        """Put a reference such as `kind "iron_key"` into a player's words."""
        if not (parts := re.fullmatch(r'(\w+) "(.*)"', reference)):
            return reference
        section, id = parts.groups()
        model = stable_name(registry.sections[section]) if section in registry.sections else section
        noun = {"kind": "thing", "component": "feature"}.get(section, section)
        return self.labels.get(model, {}).get(id) or f'{noun} "{id.replace("_", " ")}"'


def _stand_in_for(tile: Tile) -> str:
    """Return the id of a plain tile that would keep a floor's ways as they are, should this one be removed."""
    if tile.stairs:
        return f"stairs_{tile.stairs}"
    return TILES.floor if tile.walkable else TILES.wall
