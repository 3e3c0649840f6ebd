"""Who may read which channel's text, and who else moderates."""

from collections.abc import Collection

from ingo_bot.cards import Ref
from ingo_bot.clock import DAY
from ingo_bot.errors import Refusal
from ingo_bot.platform import AdminList, ChannelAccess, Hierarchy, PlatformError
from ingo_bot.services.community import Community

ACTIVE_DAYS = 30  # set by hand: how long after their last logged act someone still counts as a moderator


async def readable(community: Community, channels: Collection[str], reader: Ref) -> set[str]:
    """Those of `channels` that a user, or everyone in a channel, can read. Raises only a temporary PlatformError."""
    if not (channels and isinstance(community.platform, ChannelAccess)):
        return set(channels)
    try:
        return await community.platform.readable(community.id, set(channels), reader)
    except PlatformError as error:
        if error.temporary:
            raise
        return set()


async def can_read(community: Community, user: str, channel: str) -> bool:
    return bool(await readable(community, [channel], Ref("user", user)))


async def require_private(community: Community, channel: str) -> None:
    """Refuse a channel for cards if the platform says that every member can read it."""
    if isinstance(community.platform, ChannelAccess) and await community.platform.is_public(community.id, channel):
        raise Refusal("public_channel")


async def is_still_private(community: Community, channel: str) -> bool:
    """False once a channel has been opened to everyone, or if that cannot be told. Raises only a temporary error."""
    try:
        await require_private(community, channel)
    except (Refusal, PlatformError) as error:
        if isinstance(error, PlatformError) and error.temporary:
            raise
        return False
    return True


async def require_rank(community: Community, moderator: str, user: str, action: str) -> None:
    """Refuse an action on a user that the platform's role hierarchy forbids, if it has one."""
    id, platform = community.id, community.platform
    if not isinstance(platform, Hierarchy):
        return
    # A moderator may be named without any role, so for a timeout it is enough not to stand below.
    if action == "timeout" and await platform.outranks(id, user, moderator):
        raise Refusal("outranked")
    if action in ("kick", "ban"):
        if not await platform.outranks(id, moderator, user):
            raise Refusal("outranked")
        if not await platform.is_below_bot(id, user):  # known first, since the member is told before it is done
            raise Refusal("above_bot")


async def is_only_moderator(community: Community, user: str) -> bool:
    """Whether the bot knows of no other moderator. A role of moderators is taken to have one."""
    since = community.now() - ACTIVE_DAYS * DAY
    known = community.moderators_seen | await community.read(lambda records: records.audit.moderators(since))
    known |= {id for _, id in community.config.moderators}
    if known <= {user} and isinstance(community.platform, AdminList):
        known |= await community.platform.admins(community.id)
    return known <= {user}
