"""What one hero knows, and the prose, menus and screens that are made from it. Nothing here changes the game.

Each line imports only from the lines above it:

    display, messages      the grid of cells that a screen is drawn on; a line of text with its tone
    seen, disguised_tiles  the frozen records that a View hands out; tiles with their secrets taken out
    view                   the View. Start reading here.
    knowledge              further questions about the hero's items, skills, foes and so on
    descriptions, parsing  what is known, put into prose; a player's words, turned into what they point at
    menus                  menus as data, which every front end shows in its own way
    verb                   what a line command is
    verbs, screen          the line commands; the full screen

Only the View and the modules of `knowledge` read the zone, so they alone decide what a hero may know.
"""
