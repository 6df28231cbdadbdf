"""A server's backups as the shell makes and restores them, with all of its realms and hosted runs.

`realm_saves` finds the realms' saves, and restores one. `bundles` keeps all of them in one file, and `remote_copies`
fetches those of other machines. No two saves need be of the same moment: `mud.server.cluster` settles the heroes.
`hosted_runs` carries the files of runs inside realm 1's backup.
"""
