"""`mud bot`: lets the automatic player play one game, or many."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Json, Plugins, Worlds


def command(
    seed: Annotated[str | None, typer.Option(metavar="S", help="Play this seed.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, max=100_000, help="Play seeds 1 to N, and give a table.")] = None,
    kind: Annotated[str, typer.Option("--class", metavar="C", help="With --seeds, the default is every class.")] = "",
    turns: Annotated[int | None, typer.Option(min=0, metavar="N", help="Stop after about this many turns.")] = None,
    style: Annotated[str, typer.Option(help="full; plain only fights; bright never dims its lamp.")] = "full",
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the game's recording.")] = None,
    as_json: Json = False,
    world: Worlds = None,
    plugin: Plugins = None,
) -> None:
    """Let the automatic player play a whole game, or many."""
    from mud.bot.runner import BotRunner
    from mud.cli import bot_batch
    from mud.host.local_choice import checked_seed
    from mud.host.replay.export import check_target, export
    from mud.sim.directives import class_named
    from mud.sim.features import load_world
    from mud.sim.recording_lines import MemoryRecorder

    if (seed is None) == (seeds is None) or (seeds and record):
        raise typer.BadParameter("Give --seed S for one game, or --seeds N (with no --record) for many.")
    registry, catalog = load_world(world or [], plugin or [])
    chosen = class_named(catalog, kind).id
    if seed is None:
        summaries = bot_batch.play(
            catalog, world or [], plugin or [], chosen if kind else None, seeds or 0, turns, style
        )
        print(json.dumps(summaries) if as_json else bot_batch.format_summaries(summaries))
        return
    recorder = MemoryRecorder(registry, catalog)
    if record:
        check_target(record)
    runner = BotRunner(registry, catalog, recorder.add if record else lambda changes: None, style)
    result = runner.play(checked_seed(seed), chosen, turns)
    if record:
        for note in export(recorder.lines, record, registry, catalog):
            typer.echo(note, err=True)
    cause = f" ({result.cause})" if result.cause else ""
    where = f"at depth {result.depth}" if result.depth else f"in {result.place}"
    summary = f"{result.outcome}{cause} {where}, level {result.level}, after {result.turns} turns"
    print(json.dumps(asdict(result)) if as_json else f"The {chosen} {summary}. Hash {result.hash}.")
