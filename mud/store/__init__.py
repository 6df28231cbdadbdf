"""Saves: one SQLite file for each game, which always holds a whole step.

Start at `store.py`, which the game loop commits to. `rows.py`, `records.py` and `recorder.py` each own some tables, and
`database.py` the connection. The rest look after the file: its lock, migrations and backups.
"""
