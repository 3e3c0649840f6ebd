"""What the bot does to channels: slow mode, and joining them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ingo_bot.clock import MINUTE
from ingo_bot.domain.case import Case
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability, ChannelJoining, PlatformError, SlowMode
from ingo_bot.services.community import Community
from ingo_bot.store.outbox import ACTIONS
from ingo_bot.store.records import Records

# All set by hand.
SLOW_SECONDS = 30  # between two messages of one member
SLOW_MINUTES = 15  # until it lifts itself
SLOWED_CHANNELS = 3  # the busiest of an incident


@dataclass
class ChannelService:
    community: Community
    user: str

    async def slow_down(self, cases: Sequence[Case]) -> dict[str, PlatformError | None]:
        """Turn slow mode on for a while where an incident has most messages. Returns each channel's refusal, if any."""
        community, platform = self.community, self.community.platform
        if not (Ability.SLOW_MODE in community.abilities and isinstance(platform, SlowMode)):
            raise Refusal("cannot_slow_mode")
        busiest = Counter(channel for case in cases for channel, _ in case.messages).most_common(SLOWED_CHANNELS)
        refusals: dict[str, PlatformError | None] = {channel: None for channel, _ in busiest}
        for channel in refusals:
            try:
                if (before := await platform.slow_mode(community.id, channel)) < SLOW_SECONDS:
                    await self._schedule_lift(channel, before)  # first, so that no crash leaves it on for good
                    await platform.set_slow_mode(community.id, channel, SLOW_SECONDS)
            except PlatformError as error:
                refusals[channel] = error
        return refusals

    async def join_public(self, joining: bool) -> int:
        """Join every public channel, and new ones as they are made; or stop joining. Returns how many it joined."""
        community, platform = self.community, self.community.platform
        if joining and Ability.JOIN not in community.abilities:
            raise Refusal("cannot_join")
        await community.configure(self.user, "join", "on" if joining else "off", lambda _: {"joins_channels": joining})
        return await platform.join(community.id, None) if joining and isinstance(platform, ChannelJoining) else 0

    async def _schedule_lift(self, channel: str, before: int) -> None:
        def save(records: Records) -> None:
            job = json.dumps([channel, before, SLOW_SECONDS])
            records.outbox.add(ACTIONS, "slow_mode", job, records.now + SLOW_MINUTES * MINUTE)
            records.audit.add(self.user, "slow_mode", f"channel:{channel}")

        await self.community.write(save)


async def join_new(community: Community, channel: str) -> None:
    """Join a new public channel, if an admin has asked for that."""
    platform = community.platform
    if community.config.joins_channels and Ability.JOIN in community.abilities and isinstance(platform, ChannelJoining):
        await platform.join(community.id, channel)
