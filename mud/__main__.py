"""Lets `python -m mud` run the `mud` command."""

from mud.cli.main import main

main()
