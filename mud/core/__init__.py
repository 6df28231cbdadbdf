"""What every game needs and no game owns: entities, events, deadlines, random numbers, state machines."""
