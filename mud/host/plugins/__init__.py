"""What plugins do outside the step: logins, logouts, chat, their line commands and their account data.

None of it is hashed or recorded. Start reading at `sessions.py`.
"""
