"""The browser's page, and the socket by which it plays. This package is imported only if `[web]` is on.

Start with `site`, which has the routes. A `WebConnection` is one TCP connection, under the same limits as telnet. Once
it has become a WebSocket, a `WebClient` on top of it turns the page's messages (`protocol`) into input, and output
into messages. `guards` decides whose word is believed, `logins` keeps the cookie, `play` opens the socket, and `runs`
serves finished runs. `static` holds the pages themselves.

To add a page, put its files in `static`, and its routes in `WebSite.start`.
"""
