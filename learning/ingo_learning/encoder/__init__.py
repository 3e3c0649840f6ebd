"""Trains the encoder's adapter. Only here is PyTorch imported."""
