"""Geometry, sight and paths. All use of tcod is here."""
