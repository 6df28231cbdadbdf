"""One module for each subcommand. Its `command` is a function, or a Typer group."""
