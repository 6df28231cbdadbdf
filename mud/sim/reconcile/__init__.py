"""Reconciles saved rows with the content that they are opened with, so that the Simulation meets only sound ones.

Renamed ids are followed. Whatever names content that is gone is set aside, and returns when that content does. Damage
is refused by name, or on a server set aside too. This package does no I/O (see `mud.store.reconcile`), and knows no
feature (see `mud.rules.save_hooks`). Start reading at `reconciler.py`.
"""
