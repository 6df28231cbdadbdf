"""Plays many bot games at once, on every core, and sums them up for each class."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import typer

from mud.bot.runner import BotResult, BotRunner
from mud.bot.styles import make_bot
from mud.content.catalog import Catalog
from mud.rules.areas import floors_of
from mud.rules.campaign import campaign
from mud.rules.kinds import Kind
from mud.sim.features import load_world

ClassSummaries = dict[str, dict[str, Any]]

_load = cache(load_world)


def play(
    catalog: Catalog, packs: list[Path], plugins: list[str], kind: str | None, seeds: int, turns: int | None, style: str
) -> ClassSummaries:
    """Play seeds 1 to `seeds` with one class or, if `kind` is None, with each."""
    make_bot(style)  # An unknown style is refused here, and not in each worker.
    kinds = [kind] if kind else [each.id for each in catalog.section(Kind, "class")]
    games = [(each, seed) for each in kinds for seed in range(1, seeds + 1)]
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(_play_one, tuple(packs), tuple(plugins), turns, style), games)
        with typer.progressbar(played, len(games), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            results = list(bar)
    return {each: _summarise(catalog, results[i * seeds : (i + 1) * seeds]) for i, each in enumerate(kinds)}


def format_summaries(summaries: ClassSummaries) -> str:
    lines = []
    for kind, row in summaries.items():
        deaths = ", ".join(f"{count} in {region}" for region, count in row["deaths"].items())
        lines += [
            f"{kind}: won {row['won']} of {row['games']}, in a median of {row['turns_to_win']} turns",
            f"  deaths: {deaths or 'none'}",
            f"  most often: {_counted(row['causes'])}",
            f"  entered: {_counted(row['entered'])}",
            f"  winning builds led by: {_counted(row['winning_builds'])}",
            f"  stuck: {', '.join(map(str, row['stuck_seeds'])) or 'never'}",
        ]
    return "\n".join(lines)


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items()) or "none"


def _play_one(
    packs: tuple[Path, ...], plugins: tuple[str, ...], turns: int | None, style: str, game: tuple[str, int]
) -> BotResult:
    kind, seed = game
    try:
        return BotRunner(*_load(packs, plugins), style=style).play(str(seed), kind, turns)
    except Exception as error:
        error.add_note(f"In the game of: mud bot --seed {seed} --class {kind} --style {style}")
        raise


def _summarise(catalog: Catalog, results: list[BotResult]) -> dict[str, Any]:
    wins, deaths = ([each for each in results if each.outcome == outcome] for outcome in ("won", "died"))
    regions = dict.fromkeys((floor.name for floor in floors_of(catalog, campaign(catalog).descent)), 0)
    return {
        "games": len(results),
        "won": len(wins),
        "turns_to_win": int(median(each.turns for each in wins)) if wins else 0,
        "deaths": regions | Counter(each.place for each in deaths),
        "causes": dict(Counter(each.cause for each in deaths).most_common(5)),
        "entered": dict(Counter(area for each in results for area in each.areas).most_common()),
        "winning_builds": dict(Counter(each.build[0] for each in wins if each.build).most_common()),
        "stuck_seeds": [seed for seed, each in enumerate(results, 1) if each.outcome == "stuck"],
    }
