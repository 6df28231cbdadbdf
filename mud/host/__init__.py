"""The host, which runs a Simulation for its players, in a local game and on a server alike.

Start with `game_host`, which `loop` steps. A `player`'s input waits in `input` and is handled by `dispatch`. `commands`
are the line commands that need the host, `social` is what players share, and `frontends` show them the game.
"""
