"""The boundary between `gateway`, which holds the sockets, and `server`, which holds the game.

Neither of those imports the other: both import this, and `cli/hosting.py` joins them. Start with `interfaces`, which
has all that each side may ask of the other. Only the plain `values` cross, and never a socket or any game state.
"""
