"""From log-odds to a probability."""

from math import exp


def sigmoid(log_odds: float) -> float:
    """scipy has this, but takes longer to import than a whole `ingo check`."""
    return 1 / (1 + exp(-max(log_odds, -30)))
