"""One self-contained HTML page about a community or a file."""
