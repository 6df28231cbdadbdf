"""Gloamdeep: a terminal roguelike and MUD."""
