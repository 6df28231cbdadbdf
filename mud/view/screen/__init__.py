"""The full screen, written once for Textual and for terminals over the network: keys in, a Canvas out."""
