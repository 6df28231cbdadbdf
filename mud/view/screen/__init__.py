"""The full-screen interface: key names go in, and a Canvas comes out. Textual and remote terminals both show it.

Start at `screen.py`, or at `actions.py` to add a key or a menu. Each part imports only from those listed before it:

    drawing/        colours, styled text and the layout
    keys/           the names of keys, and which action each is bound to
    panes/          what is always shown: the map, the side panel, the log and the bottom bar
    modes/          what takes over the keyboard for a while: menus, cursors and prompts
    actions.py      the table of all that a key can do
    preferences.py  loading and saving a player's keys and hints
    compositor.py   painting the panes and the open mode into one frame
    screen.py       routing input, and keeping the stack of open modes
"""
