"""Floor generation: from the content, a seed and a floor to a `FloorPlan`, and the validator that checks one.

Start at `floors`, which runs the stages in order. They all draw on a `FloorDraft` (`draft`), with the sets of cells
that `cellset` defines. `drawn_areas` plans the areas that packs draw, and `redrawing` and `relinking` bring saved
zones into line with changed packs.
"""
