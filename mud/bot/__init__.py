"""The automatic player. It reads the same `View` as a person, sends the same commands, and knows no content by id.

Start with `bot`, which holds its priorities. `tactics` fights, `upkeep` manages skills and items, `appraisal` puts
numbers on both, and `runner` plays a whole game.
"""
