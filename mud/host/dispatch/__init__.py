"""Handling a player's queued input. `parsing` says what a command means, and `dispatcher` carries that out."""
