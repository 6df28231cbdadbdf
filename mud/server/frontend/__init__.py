"""Shows the game to a remote player.

Start with `remote`, which switches between lines and the full screen as `display_choice` advises. `screen_feed` sends
frames when `frames` gives it a turn. All of it crosses the link through a `remote_client`, whose text `output` gathers.
"""
