"""The `ingo` command."""
