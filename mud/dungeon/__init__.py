"""Floor generation: from the content, a seed and a depth to a `FloorPlan`, and the validator that checks one.

Start at `floors`, which runs the stages in order. They all draw on a `FloorDraft` (`draft`), with the sets of cells
that `cellset` defines.
"""
