"""Convert discord.py's objects to the bot's events."""

from collections.abc import Iterator
from dataclasses import replace

import discord

from ingo_bot.events import Caller, Language, Member, Post
from ingo_plugins.payloads import strings_under

NAME = "discord"
TITLE_PREFIX = "title-"
_EMBED_TEXT = {"title", "description", "name", "value", "text"}
_COMPONENT_TEXT = {"content", "label", "placeholder", "description"}
_MANAGES = discord.Permissions(manage_guild=True, administrator=True).value
# The other types are Discord's own notices, some of which repeat a title or a blocked message.
WRITTEN = {
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
    discord.MessageType.channel_name_change,  # a thread's new title, and the only event that says who wrote it
}


def community_of(server: int) -> str:
    return f"{NAME}:{server}"


def server_of(community: str) -> int:
    return int(community.partition(":")[2])


def member_of(user: discord.User | discord.Member) -> Member:
    if not isinstance(user, discord.Member):
        return Member(str(user.id), user.display_name, automated=user.bot)
    roles = user.roles
    admin = user.id == user.guild.owner_id or any(role.permissions.value & _MANAGES for role in roles)
    return Member(str(user.id), user.display_name, frozenset(str(role.id) for role in roles), admin, user.bot)


def caller_of(interaction: discord.Interaction, server: int) -> Caller:
    language: Language = "ja" if interaction.locale is discord.Locale.japanese else "en"
    member = replace(member_of(interaction.user), admin=interaction.permissions.manage_guild)
    return Caller(community_of(server), str(interaction.channel_id), member, language)


def parents_of(channel: object) -> tuple[str, ...]:
    if isinstance(channel, discord.Thread):
        return (str(channel.parent_id), *parents_of(channel.parent))
    category = getattr(channel, "category_id", None)
    return (str(category),) if category else ()


def post_of(message: discord.Message, server: int, channel: object, *, edited: bool = False) -> Post:
    renames = message.type is discord.MessageType.channel_name_change
    return Post(
        community=community_of(server),
        channel=str(message.channel.id),
        id=f"{TITLE_PREFIX}{message.channel.id}" if renames else str(message.id),
        author=member_of(message.author),
        text=message.content,
        time=message.created_at,
        extras=tuple(filter(None, _extras(message))),
        parents=parents_of(channel),
        link=f"https://discord.com/channels/{server}/{message.channel.id}/{message.id}",
        edited=edited or renames,
    )


def title_of(thread: discord.Thread, author: Member) -> Post:
    return Post(
        community=community_of(thread.guild.id),
        channel=str(thread.id),
        id=f"{TITLE_PREFIX}{thread.id}",
        author=author,
        text=thread.name,
        time=thread.created_at or discord.utils.snowflake_time(thread.id),
        parents=parents_of(thread),
        link=thread.jump_url,
    )


def _extras(message: discord.Message) -> Iterator[str | None]:
    yield from _attached(message)
    for forward in message.message_snapshots:
        yield forward.content
        yield from _attached(forward)
    if message.poll:
        yield "\n".join([message.poll.question, *(answer.text for answer in message.poll.answers)])


def _attached(message: discord.Message | discord.MessageSnapshot) -> Iterator[str | None]:
    for embed in message.embeds:
        yield "\n".join(strings_under(embed.to_dict(), _EMBED_TEXT))
    for component in getattr(message, "components", ()):  # unset if the event has none
        yield "\n".join(strings_under(component.to_dict(), _COMPONENT_TEXT))
    for file in message.attachments:
        yield from (file.filename, file.title, file.description)  # the title keeps a name that is not ASCII
    for sticker in message.stickers:
        yield sticker.name
