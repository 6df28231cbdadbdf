"""The `mud` command. Each subcommand lives in the module of its name, and is imported only when it is used."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import mud.cli.commands
from mud.core.errors import MudError


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # Slow to import, and no other start needs these.

        from mud.store.migrate import migrations

        print(f"Gloamdeep {version('gloamdeep')}, save format {len(migrations())}")
        raise typer.Exit


_VERSION = typer.Option("--version", is_eager=True, callback=_print_version, help="Print the version and save format.")


def _options(version: Annotated[bool, _VERSION] = False) -> None:
    """Gloamdeep: a terminal roguelike and MUD."""


def main(arguments: Sequence[str] | None = None) -> None:
    # Components are small, many and acyclic. At its default of 700, the collector mostly searches them in vain.
    gc.set_threshold(50_000, 20, 20)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread for each core, and we use none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # It would search every installed package for some.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_options)
    names = sorted(module.name for module in pkgutil.iter_modules(mud.cli.commands.__path__))
    if arguments and arguments[0] in names:
        names = arguments[:1]
    for name in names:
        command = importlib.import_module(f"mud.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    try:
        app(arguments, prog_name="mud")
    except MudError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # Python would report the closed pipe again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
