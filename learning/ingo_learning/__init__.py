"""Learning from collected messages. Nothing here is imported to check a message."""
