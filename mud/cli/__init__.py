"""The `mud` command: its subcommands, the benchmarks, and the wiring of the other layers. Start with `main.py`."""
