"""Fits the weights that discovery ships with, on codewords planted in public text."""
