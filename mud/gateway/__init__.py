"""The process that holds the sockets: telnet, TLS, SSH and the web, the limits on connections, and a terminal's bytes.

It knows nothing of the game, and reaches the realms only through `mud.link`. Start with `gateway`, which listens.
Each protocol (`telnet`, `ssh`) makes a `Connection`, which carries bytes. A `TerminalClient` on top of that turns them
into lines and keys, and turns text and frames back into bytes. The `router` joins each client to its realm, by a
`relay` that outlasts any restart of it. `web` has a connection and a client of its own.
"""
