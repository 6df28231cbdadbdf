"""One module or package per feature. Each has a `register`, which adds it to a game's Registry."""
