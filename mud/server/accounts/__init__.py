"""Who may play: accounts and their passwords, roles, bans, mutes and preferences. Start with `accounts`."""
