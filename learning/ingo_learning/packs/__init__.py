"""Rebuilds the packs' learned weights from public data and our own examples."""
