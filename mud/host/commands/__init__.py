"""Host commands, a module for each topic, listed in `standard`. They are never stepped or recorded themselves."""
