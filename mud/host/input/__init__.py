"""Where a player's input waits, and the rules for when it may go on. Start with `states`, which has the table."""
