"""The fixed-step loop, and the players seated at it."""
