"""Host commands, a module for each topic, listed in `standard`. They are never stepped or recorded themselves.

A `HostCommand` is added as a `Verb` is: see `mud.view.verbs`.
"""
