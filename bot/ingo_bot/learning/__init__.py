"""Moved: see `ingo_bot.services.learning`."""
