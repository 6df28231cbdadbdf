"""The automatic player. It reads the same `View` as a person, sends the same commands, and knows no content by id.

Start with `bot`, which holds its priorities. `tactics` fights, `upkeep` manages skills and items, and `appraisal`
puts numbers on both. `chart` picks the next floor, `talk` and `wandering` are last resorts, and `runner` plays a game.
"""
