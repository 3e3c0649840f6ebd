"""The outside world: Discord, Slack, the terminal chat and message files."""
