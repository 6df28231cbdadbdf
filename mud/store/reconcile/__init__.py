"""Fits a save to the content that it is opened with, so that the Simulation only ever meets rows that make sense.

Renamed ids are followed. What names content that is gone is kept aside, and returns when that content does. Damage is
refused by name, except that a server keeps a damaged hero or thing aside and carries on.
"""
