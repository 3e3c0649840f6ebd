"""Who can read which channel, and joining channels."""

import pytest

from fakes import slack as s
from ingo_bot.cards import Ref
from ingo_bot.platform import Ability


async def can_read(chat, reader, channel):
    """`reader` is a person, or a #channel whose members are asked about."""
    ref = Ref("channel", chat.channel(reader[1:])) if reader[0] == "#" else Ref("user", chat.user(reader))
    return bool(await chat.platform.readable(chat.community, [chat.channel(channel)], ref))


async def enter(chat, user, channel):
    chat.fake.members[chat.channel(channel)].append(chat.user(user))
    await chat.say(user, "has joined", channel, subtype="channel_join")


async def test_a_private_channel_is_shown_where_every_person_is_in_it(slack):
    await slack.add_private_channel("hr", "mod", "ann")
    slack.fake.add_user("UAPP", "app", is_bot=True)
    await enter(slack, "app", "mods")
    assert await can_read(slack, "#mods", "hr")
    await enter(slack, "ben", "mods")
    assert not await can_read(slack, "#mods", "hr")
    await enter(slack, "ben", "hr")
    assert await can_read(slack, "#mods", "hr")
    assert not await can_read(slack, "#general", "hr")


@pytest.mark.parametrize("flags", [{"is_restricted": True}, {"team": s.OTHER_TEAM}])
async def test_guests_and_outsiders_read_only_the_public_channels_that_they_are_in(slack, flags):
    slack.fake.add_user("UGUEST", "guest", **flags)
    await enter(slack, "guest", "mods")
    await enter(slack, "guest", "games")
    for reader in ("guest", "#mods"):
        assert (await can_read(slack, reader, "games"), await can_read(slack, reader, "general")) == (True, False)


async def test_a_change_of_access_counts_at_once(slack):
    await slack.add_private_channel("hr", "mod")
    assert await can_read(slack, "mod", "hr")
    slack.fake.members[slack.channel("hr")].remove(slack.user("mod"))  # with no event
    assert not await can_read(slack, "mod", "hr")
    assert await can_read(slack, "#mods", "general")
    slack.fake.channels[slack.channel("general")]["is_private"] = True
    await slack.say("ann", "made this channel private", subtype="channel_convert_to_private")
    assert not await can_read(slack, "#mods", "general")


async def test_channels_that_the_bot_is_not_in(slack):
    slack.fake.add_channel(slack.channel("open"), "open")
    slack.fake.add_channel(slack.channel("secret"), "secret", slack.user("mod"), is_private=True)
    assert (await can_read(slack, "mod", "open"), await can_read(slack, "mod", "secret")) == (True, False)


async def test_cards_share_their_look_ups(slack):
    await slack.add_private_channel("hr", "mod")
    await can_read(slack, "#mods", "hr")
    before = len(slack.fake.calls)
    assert await can_read(slack, "#mods", "hr")
    assert slack.fake.calls[before:] == []


async def test_a_channel_shared_with_another_organisation_is_public(slack):
    assert not await slack.platform.is_public(slack.community, slack.channel("mods"))
    slack.fake.channels[slack.channel("mods")]["is_ext_shared"] = True
    assert await slack.platform.is_public(slack.community, slack.channel("mods"))


async def test_joining_every_public_channel_waits_out_the_rate_limit(slack):
    for number in range(5):
        slack.fake.add_channel(f"CNEW{number}", f"new{number}", is_private=number == 0, is_archived=number == 1)
    slack.fake.fail("conversations.join", 429, retry_after=0.01)
    assert await slack.platform.join(slack.community, None) == 3
    assert [bool(slack.fake.members[f"CNEW{number}"]) for number in range(5)] == [False, False, True, True, True]
    assert await slack.platform.join(slack.community, "CNEW2") == 0


async def test_joining_is_optional(slack):
    slack.fake.scopes.remove("channels:join")
    await slack.restart()
    assert Ability.JOIN not in slack.platform.abilities(slack.community)
    [problem] = await slack.platform.diagnose(slack.community, slack.channel("mods"), "en")
    assert problem.optional
    assert "channels:join" in await slack.command("status")
