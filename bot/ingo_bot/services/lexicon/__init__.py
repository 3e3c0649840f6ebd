"""A community's own terms."""
