"""A player's words, turned into what they mean: the commands on a line, and the target that a name points at."""
