"""From a message to a case, and from a case to a decision."""
