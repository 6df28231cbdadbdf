"""The Simulation: every zone and what spans them, stepped deterministically and with no I/O.

Start at `simulation.py` for the step, and `changes.py` for what a step hands to the save. `directives.py`,
`transit.py`, `delves.py` and the like are the rules that span zones. `reconcile/` fits saved rows to changed content,
and `replays/` reads and checks recordings.
"""
