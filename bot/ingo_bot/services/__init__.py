"""What the bot does, apart from how it is asked and how it answers. Services return typed results, never cards."""
