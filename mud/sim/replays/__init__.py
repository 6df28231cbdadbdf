"""Recordings as files, and playing them again. No game imports any of this in order to start."""
