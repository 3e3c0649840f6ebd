"""Working through the outbox: cards to the moderators' channel, and actions on members and their messages."""
