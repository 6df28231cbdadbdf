"""What a hero knows, put into prose. Start at surroundings.py, which is `look`, or examine.py, which is `examine`."""
