"""The Textual app for local play: the title screen, its dialogs, the game and the replay viewer. Start at `app.py`.

The game itself is drawn by `mud.view.screen`. This package only shows that Canvas, and passes keys and clicks back.
"""
