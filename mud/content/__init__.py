"""Loads packs of TOML into a frozen Catalog."""
