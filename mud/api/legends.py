"""Turns the legend that a test gives `Game.from_map` into the plain values that `Begin` records."""

import json
from collections.abc import Mapping

from mud.core.errors import MudError
from mud.sim.directives import MAX_LEGEND_ENTRIES, MAX_LEGEND_TABLE

MAX_ID = 60

Entries = tuple[tuple[str, str], ...]


def split_legend(legend: Mapping[str, str | Mapping[str, object]]) -> tuple[Entries, Entries]:
    """Return the entries of a legend that are ids, and then those that are tables, as JSON."""
    if not isinstance(legend, Mapping) or len(legend) > MAX_LEGEND_ENTRIES:
        raise MudError(f"A legend is a dict of up to {MAX_LEGEND_ENTRIES} characters.")
    names, tables = {}, {}
    for mark, meaning in legend.items():
        if not isinstance(mark, str) or len(mark) != 1:
            raise MudError(f"Each key of the legend must be one character, not {mark!r:.40}.")
        if isinstance(meaning, str) and len(meaning) <= MAX_ID:
            names[mark] = meaning
        elif isinstance(meaning, Mapping) and len(table := _as_json(meaning)) <= MAX_LEGEND_TABLE:
            tables[mark] = table
        else:
            raise MudError(f'The legend must give "{mark}" an id, or a table as a vault does, not {meaning!r:.60}.')
    return tuple(sorted(names.items())), tuple(sorted(tables.items()))


def _as_json(table: Mapping[str, object]) -> str:
    return json.dumps({str(key): value for key, value in table.items()}, default=repr, sort_keys=True)
