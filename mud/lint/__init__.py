"""The checks for dead content: what a pack may write, and loads without harm, but can never work.

Only `mud check` runs them, so a pack that has saves always still loads. What stops a pack from loading is in each
model's `faults`. Start at `checks`, which lists them, and `sites`, the walk over the catalog that they all read.
`reach` proves that every area can be reached and left.
"""
