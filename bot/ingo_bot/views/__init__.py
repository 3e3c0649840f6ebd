"""Each card, drawn once for every platform."""
