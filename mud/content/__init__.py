"""Loads packs of TOML into a frozen Catalog, or reports all that is wrong with them, by file and line.

Start with `model.py` for what a pack can write, and `loader.py` for the stages of loading.
"""
