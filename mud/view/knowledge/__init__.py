"""Questions that a View can answer about one subject each: items, skills, foes, the town, the ways out.

Besides the View itself, only these modules may read `view._zone`. Each function takes a View and returns plain values
or frozen records, and only what that hero could know. None returns the zone, or anything that leads back to it.
"""
