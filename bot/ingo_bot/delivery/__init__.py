"""Working through the outbox: cards to the moderators, and actions on members and their messages."""
