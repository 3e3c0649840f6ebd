"""Route a click. An action comes from the client, so nothing in it is trusted."""

import re

from ingo_bot.cards import Reply
from ingo_bot.commands import cases, changes, learning, members
from ingo_bot.commands.command import Call
from ingo_bot.errors import Refusal

_NUMBER = re.compile("[0-9]{1,18}")


async def click(call: Call, action: str) -> Reply:
    kind, _, token = action.partition(":")
    if kind == "run":
        if not (shortcut := call.bot.shortcuts.get((call.community.id, token))):
            raise Refusal("old_button")
        return await call.bot.commands[shortcut[0]].run(call, shortcut[1])
    call.require("anyone" if kind == "appeal" else "moderator")
    match [int(part) if _NUMBER.fullmatch(part) else part for part in action.split(":")]:
        case ["case" | "queued", int(id), int(revision), str(choice)]:
            return await cases.decide(call, id, revision, choice, private=kind == "queued")
        case ["batch", int(id), int(revision), str(choice)]:
            return await cases.decide_batch(call, id, revision, choice)
        case ["tune", int(id), str(choice)]:
            return await cases.tune(call, id, choice)
        case ["suggestion", int(id), str(choice)]:
            return await learning.settle(call, id, choice)
        case ["revert", int(number)]:
            return await changes.revert.handler(call, number)
        case ["queue"]:
            return await cases.queue.handler(call)
        case ["appeal", int(id)]:
            return await members.appeal.handler(call, case=id)
    raise Refusal("old_button")
