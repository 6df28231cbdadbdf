"""The rules of the game, as features. Each has a `register`, which adds it to a game's Registry.

The loose modules are the base that every feature shares: start with `zone`, then `kinds`, `space` and `turns`. Each
folder is one area of play. pyproject.toml lists the order in which they may import one another, and `sim.features` the
order in which they register. A lower feature reaches a higher one only through an event or a `Hook`.
"""
