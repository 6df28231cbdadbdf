"""A hero's move between realms, as each realm's Simulation sees it. `mud.server.cluster` has the protocol.

`directives` takes a hero out and puts one in. `luggage` turns its rows into what travels, and back. `left_behind` says
what can't go. `renaming` gives a hero another name, or deletes it.
"""
