from platforms.drivers.discord import Discord
from platforms.drivers.slack import Slack
from platforms.drivers.terminal import Terminal

DRIVERS = {"terminal": Terminal, "discord": Discord, "slack": Slack}
