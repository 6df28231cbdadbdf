"""The transport: sockets, telnet, TLS and SSH, the limits on connections, and a terminal's bytes in both directions.

It knows nothing of the game, and reaches the server only through `mud.link`. Start with `gateway`, which listens.
Each protocol (`telnet`, `ssh`) makes a `Connection`, which carries bytes. A `TerminalClient` on top of that turns them
into lines and keys, and turns text and frames back into bytes.
"""
