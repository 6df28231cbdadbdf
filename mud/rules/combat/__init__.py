"""Combat, as three components that mix freely: `health`, `hurtbox` (can be hit) and `hitbox` (hurts by touch).

Start with `hurtbox.hurt`, through which every blow goes. The attacks themselves are in `rules.abilities`.
"""
