"""Line commands that exist only on a server. Those of talk, the post and solo runs are in their own packages.

Everyone has those of `player` and `realms`. Admins have those of `staff`, `whois`, `accounts` and `drain`.
"""
