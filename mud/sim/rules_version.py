"""The version of the rules. It grows whenever the same content and commands lead to a different state."""

RULES_VERSION = 2
