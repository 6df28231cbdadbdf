"""What a creature sees (`sight`), what a hero remembers (`memory`), and words for both (`phrases`)."""
