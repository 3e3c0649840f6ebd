"""Opening, showing and deciding cases."""
