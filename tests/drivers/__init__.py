from drivers.discord import Discord
from drivers.slack import Slack
from drivers.terminal import Terminal

DRIVERS = {"terminal": Terminal, "discord": Discord, "slack": Slack}
