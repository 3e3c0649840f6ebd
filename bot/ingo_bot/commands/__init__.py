"""Every `/ingo` command. Discord allows 25 names directly under `/ingo`; a group counts as one."""

from ingo_bot.commands import (
    automod,
    cases,
    changes,
    inspection,
    learning,
    lexicon,
    members,
    policy,
    setup,
    transfer,
    words,
)
from ingo_bot.commands.command import Command

_MODULES = setup, cases, inspection, words, lexicon, transfer, changes, automod, learning, policy, members

COMMANDS = {item.name: item for module in _MODULES for item in vars(module).values() if isinstance(item, Command)}
SIGNATURES = tuple(command.signature for command in COMMANDS.values())
