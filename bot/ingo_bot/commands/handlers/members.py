"""Warning, timing out, removing and looking up a member, with no flagged message."""

from ingo_bot.cards import Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import SECOND, command
from ingo_bot.commands.parameter import PAGE, Parameter
from ingo_bot.domain.config import MAX_TIMEOUT_MINUTES
from ingo_bot.errors import Refusal
from ingo_bot.services.cases.members import MemberService
from ingo_bot.views.cases import private_card
from ingo_bot.views.members import history_card

ORDER = 10
LONGEST_PURGE = 7 * 24 * 60  # minutes; Discord's limit

_USER = Parameter("user", "user", required=True)
_REASON = Parameter("reason", most=900, spaced=True)


@command("warn", _USER, _REASON, root=SECOND)
async def warn(call: Call, user: str, reason: str = "") -> Reply:
    return await _act(call, "warn", user, reason)


@command("timeout", _USER, Parameter("length", duration=True, most=MAX_TIMEOUT_MINUTES), _REASON, root=SECOND)
async def timeout(call: Call, user: str, length: int | None = None, reason: str = "") -> Reply:
    if length == 0:
        raise Refusal("bad_duration", option="length", days=MAX_TIMEOUT_MINUTES // (24 * 60))
    return await _act(call, "timeout", user, reason, length)


@command("kick", _USER, _REASON, root=SECOND)
async def kick(call: Call, user: str, reason: str = "") -> Reply:
    return await _act(call, "kick", user, reason)


# `delete` must be named, so that "ban @sam 7d" is not taken for a week's ban and deletes a week of messages.
@command("ban", _USER, _REASON, Parameter("delete", duration=True, most=LONGEST_PURGE, named=True), root=SECOND)
async def ban(call: Call, user: str, reason: str = "", delete: int | None = None) -> Reply:
    return await _act(call, "ban", user, reason, delete)


@command("unban", _USER, root=SECOND)
async def unban(call: Call, user: str) -> Reply:
    await MemberService(call.cases).unban(user)
    return call.done("member.unbanned")


@command("note", _USER, Parameter("text", required=True, most=500, spaced=True), root=SECOND)
async def note(call: Call, user: str, text: str) -> Reply:
    await MemberService(call.cases).add_note(user, text)
    return call.done("member.noted", days=call.community.settings.retention_days)


@command("history", _USER, PAGE, root=SECOND)
async def history(call: Call, user: str, page: int = 1) -> Reply:
    found = await MemberService(call.cases).history(user, page)
    return Reply((history.paged(call, history_card(found, call.say), found.page, user=user),))


async def _act(call: Call, action: str, user: str, reason: str, minutes: int | None = None) -> Reply:
    view = await MemberService(call.cases).act(action, user, call.caller.channel, reason, minutes)
    return Reply((private_card(view, call.say),))
