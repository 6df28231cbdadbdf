"""The two ways to show a player the game, with no I/O of their own: `line` mode, and the full `screen`."""
