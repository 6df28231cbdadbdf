"""The full screen as a browser shows it. The keys, menus and modes are the Screen's own.

Only the map is cells. All else is text, which the page lays out as HTML: `parts` describes each piece, and `controls`
has the buttons.
"""
