"""Drawing primitives that know nothing of the game: the colour theme, styled text, the layout and the title banner."""
