"""Getting about: steps and doors (`walking`), using what stands nearby (`interact`), and changing zones (`travel`)."""
