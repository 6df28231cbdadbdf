"""The Canvas that a full screen is drawn on, and fallbacks for terminals with few colours or no Unicode."""
