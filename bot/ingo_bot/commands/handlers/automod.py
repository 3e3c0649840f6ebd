"""Copying terms to and from Discord's AutoMod."""

from ingo_bot.cards import Card, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import command
from ingo_bot.commands.handlers import lexicon
from ingo_bot.commands.parameter import Parameter
from ingo_bot.services.lexicon.automod import AutoModService
from ingo_bot.views.parts import shorten

ORDER = 6
NAMED = 20  # of the entries or rules that an import leaves out


@command("automod sync", Parameter("terms", choices=("all", "own", "none")), access="admin")
async def sync(call: Call, terms: str = "all") -> Reply:
    synced = await AutoModService(call.community, call.user).sync(terms)
    return call.done(
        "automod.cleared" if terms == "none" else "automod.synced", count=synced.copied, **synced._asdict()
    )


@command("automod import")
async def import_rules(call: Call, confirmed: bool = False) -> Reply:
    say, found = call.say, await AutoModService(call.community, call.user).read()
    left_out = [
        Card(
            text=say(key, count=len(names), terms=say.join(shorten(name, 30) for name in names[:NAMED])), tone="warning"
        )
        for key, names in (("automod.skipped", found.unusable), ("automod.disabled", found.disabled))
        if names
    ]
    result = await call.lexicon.add_all(found.terms, "automod_import", confirmed)
    return Reply((*lexicon.answer(call, result, "import", import_rules).cards, *left_out))
