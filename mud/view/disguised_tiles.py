"""A zone's tiles as heroes see them: a secret door is the wall that it looks like, in name, id and number."""

from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile
from mud.rules.zone import Zone


class DisguisedTiles:
    """A zone's palette with its secrets taken out. It is a cache, which all the Views of that zone share."""

    def __init__(self, zone: Zone) -> None:
        self._ground = zone.ground
        self._palette: list[Tile] = []
        self._codes = b""

    def palette(self) -> list[Tile]:
        """Return the zone's palette, with each secret tile replaced by what it passes for. Don't change it."""
        tiles = self._ground.tiles
        if len(self._palette) != len(tiles):  # A palette is only ever added to.
            self._palette = [_disguise(tile, tiles) for tile in tiles]
            ids = [tile.id for tile in self._palette]
            self._codes = bytes([0, *(ids.index(id) + 1 for id in ids)]).ljust(256, b"\0")
        return self._palette

    def disguise_memory(self, cells: bytes) -> bytes:
        """Give each secret tile on a hero's map the same number as the tile that it passes for."""
        self.palette()
        return cells.translate(self._codes)


def _disguise(tile: Tile, palette: list[Tile]) -> Tile:
    if not tile.part(Secret):
        return tile
    look_alikes = (other for other in palette if not other.part(Secret) and _looks(other) == _looks(tile))
    parts = {key: part for key, part in tile.parts.items() if key != Secret.key}
    return next(look_alikes, None) or tile.model_copy(update={"parts": parts})


def _looks(tile: Tile) -> tuple[object, ...]:
    return tile.name, tile.glyph, tile.symbol, tile.colour, tile.background, tile.walkable, tile.transparent
