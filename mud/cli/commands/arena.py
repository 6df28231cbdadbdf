"""`mud arena`: stages fights, to watch or to count."""

import json
import math
import sys
import time
from collections import deque
from statistics import fmean
from typing import Annotated, Any

import typer

from mud.api.arena import SIDES, Arena, ArenaFight, FightResult
from mud.api.describe import draw
from mud.cli.options import Json, Plugins, Worlds
from mud.core.ticks import TICKS_PER_SECOND
from mud.rules.progression.experience import MAX_LEVEL

MAX_RUNS = 1_000_000
LINES_SHOWN = 8


def command(
    left: Annotated[str, typer.Argument(help="Monsters or classes, as in goblin:3,rat.")],
    right: Annotated[str, typer.Argument(help="Their opponents.")],
    runs: Annotated[int, typer.Option(min=1, max=MAX_RUNS, metavar="N", help="How many fights to count.")] = 1000,
    watch: Annotated[bool, typer.Option("--watch", help="Show one fight as it happens.")] = False,
    seed: Annotated[str, typer.Option(metavar="S")] = "0",
    level: Annotated[int, typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="Of any classes.")] = 1,
    world: Worlds = None,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Stage a fight between any kinds, to watch or for win rates."""
    if watch and as_json:
        raise typer.BadParameter("give either --watch or --json")
    teams = [left, right]
    arena = Arena(teams, level, world or [], plugin or [])
    if watch:
        outcome = _watch(ArenaFight(arena, seed, 1))
        result = "A draw" if outcome.winner is None else f"{teams[outcome.winner]} ({SIDES[outcome.winner]}) wins"
        print(f"{result} after {outcome.turns} turns.")
        return
    with typer.progressbar(range(1, runs + 1), file=sys.stderr, hidden=not sys.stderr.isatty()) as numbers:
        outcomes = [ArenaFight(arena, seed, number).run() for number in numbers]
    summary = _summary(teams, outcomes)
    print(json.dumps(summary) if as_json else _table(summary))


def _watch(fight: ArenaFight) -> FightResult:
    """Show a fight at the speed of a live game or, if the output is not a terminal, print only its messages."""
    shown, recent, then = sys.stdout.isatty(), deque(fight.news(), LINES_SHOWN), 0
    for _ in fight.moments():
        news = fight.news()
        if shown:
            time.sleep(min(1, (fight.zone.now - then) / TICKS_PER_SECOND))
            then = fight.zone.now
            recent += news
            typer.echo("\x1b[H\x1b[J" + "\n".join([draw(fight.zone), *fight.standings(), "", *recent]))
        elif news:
            print("\n".join(news))
    return fight.outcome()


def _summary(teams: list[str], outcomes: list[FightResult]) -> dict[str, Any]:
    summary: dict[str, Any] = {"runs": len(outcomes), "draws": sum(each.winner is None for each in outcomes)}
    for index, side in enumerate(SIDES):
        health = [each.health for each in outcomes if each.winner == index]
        summary[side] = {"team": teams[index], "wins": len(health), "health_left": round(fmean(health or [0]))}
    return summary | {"turns": round(fmean(each.turns for each in outcomes), 1)}


def _table(summary: dict[str, Any]) -> str:
    runs, lines = summary["runs"], []
    width = max(len(summary[side]["team"]) for side in SIDES)
    for team in (summary[side] for side in SIDES):
        low, high = _confidence_interval(team["wins"], runs)
        rate = f"wins {team['wins'] / runs:6.1%} (likely {low:.0%} to {high:.0%})"
        health = f", with {team['health_left']}% health" if team["wins"] else ""
        lines.append(f"{team['team']:{width}}  {rate}{health}")
    return "\n".join([*lines, f"Fights: {runs}. Draws: {summary['draws']}. Mean length: {summary['turns']} turns."])


def _confidence_interval(wins: int, runs: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a win rate, which stays sensible for few fights and rates near 0 or 1."""
    z = 1.96
    middle, spread = wins + z * z / 2, z * math.sqrt(wins * (runs - wins) / runs + z * z / 4)
    return max(0, (middle - spread) / (runs + z * z)), (middle + spread) / (runs + z * z)
