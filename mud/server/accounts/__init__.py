"""Who may play: accounts and their passwords, roles, bans, mutes and preferences. Start with `accounts`.

To rename or delete one, `name_changes` rewrites every `stored_section`, and `name_changer` has each realm do its part.
"""
