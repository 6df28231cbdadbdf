"""The classic game, hosted: each player's own turn-based run, the daily run, and what is kept of those that end.

Every run lives in realm 1, so none can be played twice, or be lost with a realm. A session is handed over to it.
While it is there, its `Player` stays in the shared game's host with no hero and with `elsewhere` set, so that talk,
mail and staff reach it as they reach anyone. A second `Player`, in the run's own host, has the input and the screen.

Start at `service`, which puts the parts together.
"""
