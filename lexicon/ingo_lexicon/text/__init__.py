"""Text as it is compared: folding, the map back to what was typed, and tokens."""
