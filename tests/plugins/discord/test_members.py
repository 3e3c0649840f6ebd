"""Kicks and bans. The fake records any request that Discord would have refused."""

from datetime import timedelta

import pytest

from ingo_bot.platform import Ability, PlatformError
from ingo_plugins.discord.permissions import OPTIONAL


async def test_a_ban_purges_at_most_a_week_and_both_it_and_its_lifting_can_be_repeated(discord):
    platform, ann = discord.platform, discord.user("ann")
    for _ in range(2):
        await platform.ban(discord.community, ann, timedelta(days=30))
    assert discord.fake.bans == {ann: 604_800}
    for _ in range(2):
        await platform.unban(discord.community, ann)
    assert discord.fake.bans == {}


async def test_a_kick_needs_a_member(discord):
    await discord.platform.kick(discord.community, ann := discord.user("ann"))
    assert discord.fake.kicked == [ann]
    with pytest.raises(PlatformError, match="has left"):
        await discord.platform.kick(discord.community, ann)


@pytest.mark.parametrize("name", ["owner", "mod"])
async def test_nobody_above_the_bot_is_touched(discord, name):
    platform, who = discord.platform, (discord.community, discord.user(name))
    for attempt in (platform.kick(*who), platform.ban(*who, timedelta()), platform.timeout(*who, timedelta(1))):
        with pytest.raises(PlatformError, match="Move ingo's role up"):
            await attempt


async def test_without_the_optional_permissions(discord):
    optional = {Ability.KICK, Ability.BAN, Ability.SLOW_MODE}
    assert optional <= discord.platform.abilities(discord.community)
    discord.fake.permissions &= ~sum(OPTIONAL.values())
    await discord.restart()
    assert not optional & discord.platform.abilities(discord.community)
    with pytest.raises(PlatformError, match="Ban Members"):
        await discord.platform.ban(discord.community, discord.user("ann"), timedelta())
    [problem] = await discord.platform.diagnose(discord.community, discord.channel("mods"), "ja")
    assert problem.optional
    assert "「低速モード」" in problem.what
    assert "Kick Members, Ban Members, Manage Channels" in await discord.command("status")
