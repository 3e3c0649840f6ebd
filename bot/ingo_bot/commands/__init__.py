"""Commands and buttons. Each parses its input, calls a service, and renders the result with a view.

Every module in `handlers/` is found by itself. Its `ORDER` is its place in the help.
"""

from importlib import import_module
from pkgutil import iter_modules

from ingo_bot.cards import Card, Reply
from ingo_bot.commands import handlers
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import Click, Command, command

HELP_LINES = 18  # on one card


@command("help", access="anyone")
async def _help(call: Call) -> Reply:
    say, community = call.say, call.community
    lines = [f"{c.usage}\n    {c.signature.help[say.language]}" for c in COMMANDS.values() if call.may(c.access)]
    texts = ("\n".join(lines[at : at + HELP_LINES]) for at in range(0, len(lines), HELP_LINES))
    stored = say("about.collecting" if community.collects else "about.cases", days=community.settings.retention_days)
    return Reply((Card("ingo", f"{say('about.text')}\n{stored}"), *(Card(text=text) for text in texts)))


_MODULES = [import_module(f"{handlers.__name__}.{module.name}") for module in iter_modules(handlers.__path__)]
_DECLARED = [item for module in sorted(_MODULES, key=lambda module: module.ORDER) for item in vars(module).values()]

COMMANDS: dict[str, Command] = {item.name: item for item in (*_DECLARED, _help) if isinstance(item, Command)}
CLICKS = {(item.kind, len(item.converters)): item for item in _DECLARED if isinstance(item, Click)}
SIGNATURES = tuple(each.signature for each in COMMANDS.values())
