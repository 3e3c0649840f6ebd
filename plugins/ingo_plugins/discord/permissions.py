"""The permissions that ingo asks of a server, and the link that asks for them."""

import base64
from collections.abc import Iterable
from functools import reduce

from ingo_lexicon.catalogue import Phrase
from ingo_plugins.discord.wording import say

PORTAL = "https://discord.com/developers/applications"
# Each permission's bit, by discord.py's name for it. `ingo init` needs them without importing that library.
REQUIRED = {
    "view_channel": 1 << 10,
    "send_messages": 1 << 11,
    "manage_messages": 1 << 13,
    "embed_links": 1 << 14,
    "read_message_history": 1 << 16,
    "manage_threads": 1 << 34,
    "send_messages_in_threads": 1 << 38,
    "moderate_members": 1 << 40,
}
OPTIONAL = {"kick_members": 1 << 1, "ban_members": 1 << 2, "manage_channels": 1 << 4, "mention_everyone": 1 << 17}
PERMISSIONS = REQUIRED | OPTIONAL | {"manage_guild": 1 << 5}  # which only AutoMod needs


def missing(held: object, wanted: Iterable[str], naming: str = "permission") -> Phrase | None:
    """Name those of the wanted permissions that `held`, a discord.Permissions, lacks. None if it has them all.

    With `naming` set to "feature", name what they are for.
    """
    names = [say(f"{naming}.{name}") for name in wanted if not getattr(held, name)]
    return reduce(lambda first, rest: say("list", first=first, rest=rest), names) if names else None


def invite_link(application: int | str, *, automod: bool = False) -> str:
    bits = sum((PERMISSIONS if automod else REQUIRED | OPTIONAL).values())
    return f"https://discord.com/oauth2/authorize?client_id={application}&scope=bot&permissions={bits}"


def application_of(token: str) -> str | None:
    """The application's id, with which a bot token begins in base64. None if it does not."""
    try:
        decoded = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
    except ValueError:
        return None
    return decoded.decode() if decoded.isdigit() else None
