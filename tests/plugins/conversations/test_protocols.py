"""What both platforms tell the bot, and do for it, alike."""

from datetime import UTC, datetime, timedelta

import pytest

from ingo_bot.cards import Card, Quote, Ref


@pytest.fixture
def posts(chat, monkeypatch):
    """What the bot receives."""
    found, receive = [], chat.bot.receive
    monkeypatch.setattr(chat.bot, "receive", lambda post: found.append(post) or receive(post))
    return found


async def test_copies_of_a_file_have_one_key(chat, posts):
    for name, size in [("a", 10), ("b", 10), ("a", 11)]:
        await chat.say("ann", "", **chat.attaching(f"{name}.png", size))
    first, copy, other = (post.attachments for post in posts)
    assert first == copy != other


async def test_mentions_are_counted_once_each(chat, posts):
    await chat.say_mentioning("ann", ["ben", "cho", "ben"], ["helpers"])
    assert posts[0].mentions == 3


async def test_a_newcomer_is_known_as_one(chat, posts):
    await chat.say("new", "hello")
    await chat.say("ann", "hello")
    new, old = (post.author for post in posts)
    recently = datetime.now(UTC) - timedelta(hours=1)
    assert new.joined > recently > (old.joined or datetime.min.replace(tzinfo=UTC))
    assert chat.name == "slack" or new.created > recently > old.created


async def test_only_the_named_are_pinged(chat):
    ben, helpers = chat.user("ben"), chat.role("helpers")
    text = f"@everyone <!channel> <@{chat.user('ann')}>"
    card = Card(text, text, (Quote(text),), pings=(Ref("user", ben), Ref("role", helpers)))
    await chat.platform.post(chat.community, chat.channel("mods"), card, "a key")
    assert chat.alert.pings == (ben, helpers)
    await chat.platform.warn(chat.community, chat.channel("general"), chat.user("ann"), card)
    assert chat.inbox("ann")[0].pings == ()


async def test_the_messages_before_one_that_is_gone(chat):
    ids = [await chat.say("ann", f"number {number}") for number in range(6)]
    await chat.say("ann", "elsewhere", "games")
    await chat.unsay(ids[4])
    found = await chat.platform.messages_before(chat.community, chat.channel("general"), ids[4], "", 3)
    assert [(post.author.name, post.text) for post in found] == [("ann", f"number {number}") for number in (1, 2, 3)]


async def test_a_private_channel_is_for_those_in_it(chat):
    await chat.add_private_channel("hr", "mod")
    general, hr = chat.channel("general"), chat.channel("hr")
    for name, expected in [("mod", {general, hr}), ("mod2", {general})]:
        assert await chat.platform.readable(chat.community, [general, hr], Ref("user", chat.user(name))) == expected
    assert [await chat.platform.is_public(chat.community, channel) for channel in (general, hr)] == [True, False]
