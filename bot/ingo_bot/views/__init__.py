"""Typed results in, cards out. A view does no I/O, and each card is drawn once for every platform."""
