from platforms.drivers.discord import Discord
from platforms.drivers.slack import Slack
from platforms.drivers.terminal import Terminal

__all__ = ["Discord", "Slack", "Terminal"]
