"""Who can read which channel, from roles and overwrites alone."""

import pytest

from fakes import discord as d
from fakes.discord_state import HISTORY
from ingo_bot.cards import Ref
from ingo_bot.platform import PlatformError

EVERYONE, BOT, ADMINS, HELPERS, MEMBERS = d.SERVER, *(d.ROLES[name] for name in ("bot", "admins", "helpers", "members"))


async def can_read(chat, reader, channel):
    """`reader` is a person, or a #channel whose readers are asked about."""
    ref = Ref("channel", chat.channel(reader[1:])) if reader[0] == "#" else Ref("user", chat.user(reader))
    return bool(await chat.platform.readable(chat.community, [chat.channel(channel)], ref))


async def make_private(chat, channel, *ids):
    await chat.set_overwrites(channel, d.overwrite(EVERYONE, False), *(d.overwrite(id, True) for id in (BOT, *ids)))


async def test_a_private_channel_is_shown_where_every_reader_is_let_in(discord):
    await make_private(discord, "games", ADMINS)
    assert await can_read(discord, "#mods", "games")
    await make_private(discord, "mods", ADMINS, HELPERS)
    assert not await can_read(discord, "#mods", "games")
    await make_private(discord, "mods", ADMINS, discord.user("ann"))
    assert not await can_read(discord, "#mods", "games")
    await make_private(discord, "games", ADMINS, discord.user("ann"))
    assert await can_read(discord, "#mods", "games")
    assert not await can_read(discord, "#general", "games")


async def test_an_open_channel_that_shuts_one_moderator_out(discord):
    for shut_out, expected in [(discord.user("ann"), True), (discord.user("mod2"), False), (ADMINS, False)]:
        await discord.set_overwrites("games", d.overwrite(shut_out, False))
        assert await can_read(discord, "#mods", "games") == expected


async def test_an_open_channel_costs_no_request(discord):
    before = len(discord.fake.calls)
    assert await can_read(discord, "#mods", "general")
    assert discord.fake.calls[before:] == []


@pytest.mark.parametrize(("holders", "is_public"), [(10, False), (30, True)])
async def test_a_role_that_most_members_hold_counts_as_everyone(discord, holders, is_public):
    for number in range(40):
        discord.fake.add_member(str(5000 + number), "someone", ["members"] * (number < holders))
    await make_private(discord, "games", MEMBERS)
    await discord.restart()
    assert await discord.platform.is_public(discord.community, discord.channel("games")) == is_public
    assert await can_read(discord, "#mods", "games") == is_public
    assert not await discord.platform.is_public(discord.community, discord.channel("mods"))


async def test_a_private_thread_is_for_its_members(discord):
    thread = discord.fake.add_thread("a ticket", discord.channel("general"), discord.user("ann"), type=12)
    await discord.fake.emit("THREAD_CREATE", thread)
    await discord.settle()
    readers = {name: await can_read(discord, name, thread["id"]) for name in ("ann", "mod", "owner", "#mods")}
    assert readers == {"ann": True, "mod": False, "owner": True, "#mods": False}


async def test_nothing_is_concluded_from_an_obfuscated_channel(discord):
    await discord.add_private_channel("hr", "ann")
    await discord.set_overwrites("games", d.overwrite(BOT, False))  # open to all but the bot
    assert not await can_read(discord, "#games", "hr")  # its placeholder overwrite shuts everyone out
    assert not await can_read(discord, "mod", "games")
    with pytest.raises(PlatformError, match="cannot see that channel"):
        await discord.platform.is_public(discord.community, discord.channel("games"))
    status = await discord.command("status")
    assert "cannot see 1 channel," in status
    assert "hidden___" not in status


async def test_a_channel_that_is_gone_or_of_another_server_and_a_user_who_left(discord):
    assert not await can_read(discord, "owner", "999")
    assert not await can_read(discord, "owner", "abroad")
    del discord.fake.members[discord.user("ann")]
    assert not await can_read(discord, "ann", "general")


async def test_the_hierarchy(discord):
    await discord.give_role("helper", "helpers")
    del discord.fake.members[discord.user("gone")]
    order = ["owner", "mod", "helper", "ann", "gone"]
    for high, upper in enumerate(order):
        for low, lower in enumerate(order):
            outranks = await discord.platform.outranks(discord.community, discord.user(upper), discord.user(lower))
            assert outranks == (high < low), (upper, lower)
    assert not await discord.platform.outranks(discord.community, discord.user("mod"), discord.user("mod2"))
    below = [await discord.platform.is_below_bot(discord.community, discord.user(name)) for name in order]
    assert below == [False, False, True, True, True]


async def test_admins_other_than_the_owner_are_known_by_their_role(discord):
    assert await discord.platform.admins(discord.community) == {d.OWNER, ADMINS}
    discord.fake.members[d.OWNER]["roles"] = discord.fake.members.pop(discord.user("mod"))["roles"]
    await discord.restart()
    assert await discord.platform.admins(discord.community) == {d.OWNER}


async def test_someone_who_may_not_read_a_channels_history_is_not_shown_it(discord):
    denial = {"id": EVERYONE, "type": 0, "allow": "0", "deny": str(HISTORY)}
    discord.fake.channels[discord.channel("games")]["permission_overwrites"] = [denial]
    await discord.restart()
    assert [await can_read(discord, reader, "games") for reader in ("ann", "#mods")] == [False, False]
