"""The machinery that any game needs: entities, components, events, deadlines, random numbers and state machines.

Nothing here knows of heroes or dungeons. Start with `component.py`, then `entities.py` and `registry.py`.
"""
