"""The line commands that exist only on a server: those for every `player`, and those for `staff`."""
