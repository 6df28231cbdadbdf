"""Runs the Reconciler (`mud.sim.reconcile`) over a save, and stores what it found.

A local game is reconciled whole when it is opened: see `whole.py`. A server's save grows with every hero who has ever
played, so each of its scopes is reconciled only when it is next read: see `by_scope.py`.
Before either, `plugin_migrations.py` brings plugins' components up to date.
"""
