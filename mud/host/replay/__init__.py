"""Recordings that can be watched: `camera` draws the frames, `film` packs them, and `export` writes the file."""
