"""Creatures' state machines: how packs define them (`definition`), and how a zone runs them (`machines`).

The machine itself, which knows nothing of the game, is `mud.core.state_machine`.
"""
