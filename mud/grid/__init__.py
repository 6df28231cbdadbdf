"""Geometry, sight and paths on a grid of cells, with no knowledge of the game. All use of tcod is here.

Start at `geometry`. The rules use `Paths` and `SightLines` (`grid`), which cache the searches of `paths` and `sight`.
"""
