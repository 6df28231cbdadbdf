"""The rules that a shared world needs: parties, trade, dropped connections, lost packs, and floors that fill again."""
