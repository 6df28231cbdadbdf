"""What the players on a server share outside the game's rules: chat, names, scores, and waiting for one another."""
