"""Shows the game to a remote player. Start with `remote`, which chooses between lines and the full screen."""
