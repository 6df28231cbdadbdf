"""Backups of a server with several realms, made and restored from the shell.

`realm_saves` finds the realms' saves, and restores one. `bundles` keeps all of them in one file, and `remote_copies`
fetches those of other machines. No two saves need be of the same moment: `mud.server.cluster` settles the heroes.
"""
