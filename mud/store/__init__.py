"""Saves: SQLite through aiosqlite."""
