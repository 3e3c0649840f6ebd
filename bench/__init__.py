"""Benchmarks. Run them from the project's root with `python -m bench`."""
