"""How the processes of a server talk: a gateway, which holds the sockets, and the realms, which hold the game.

Neither `gateway` nor `server` imports the other. Both import this, and `cli/processes` joins them. Only plain values
cross, and never a socket.

- What is said: `interfaces` has what each side may ask about one client, and `session_messages` the same as messages.
  `web_messages` and `run_messages` serve the pages, and `control_messages` has the rest. `codec` turns
  messages into bytes.
- `process_link` is one end of a link, and `calls` the questions that it can ask and answer. `batcher` gathers
  what many clients have to send into one message.
- What carries a link: `socket_carrier` between a parent and its child, and `mesh`, over `nats_bus`, otherwise.
"""
