"""The subcommands of `mud`, one module for each. A module's `command` is a function, or a Typer group."""
