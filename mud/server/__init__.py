"""A shared game with accounts, for players who connect from elsewhere. It holds no socket of theirs: see `mud.link`.

Start with `server`, which builds the parts and runs them. From the top down, they are:

- `sessions`: one person's visit, from the login to the goodbye. `web`: a browser's login, and the front page.
- `commands`: those of staff, and of realms. `talk`: presence, channels and scores. `post`: mail, notices and reports.
- `solo`: the classic game, hosted.
- `frontend`: shows the game to a remote player, in lines or in full screen.
- `accounts`: names, passwords, roles, bans and profiles. `monitoring`: status and logs.
- `cluster`: the other realms, the directory's records, and moving heroes between realms.

`stored` lists every section of records. `backups` and `shell_changes` are for commands that are run from the shell.
"""
