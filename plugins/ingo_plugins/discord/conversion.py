"""Convert discord.py's objects to the bot's events."""

import discord

from ingo_bot.events import Caller, Language, Member, Post
from ingo_plugins.extraction import Json
from ingo_plugins.extraction.discord import WRITTEN_TYPES, extras

NAME = "discord"
TITLE_PREFIX = "title-"


def community_of(server: int) -> str:
    return f"{NAME}:{server}"


def server_of(community: str) -> int:
    return int(community.partition(":")[2])


def is_written(message: discord.Message, client: discord.Client) -> bool:
    """Whether someone other than the bot wrote a message, which is not one of Discord's notices."""
    return message.type.value in WRITTEN_TYPES and message.author != client.user


def member_of(user: discord.User | discord.Member, held: discord.Permissions | None = None) -> Member:
    """`held` are a member's permissions, where Discord has worked them out."""
    if not isinstance(user, discord.Member):
        return Member(str(user.id), user.display_name, automated=user.bot, created=user.created_at)
    held = user.guild_permissions if held is None else held
    return Member(
        id=str(user.id),
        name=user.display_name,
        roles=frozenset(str(role.id) for role in user.roles),
        admin=held.manage_guild,
        automated=user.bot,
        permissions=frozenset(["kick"] * held.kick_members + ["ban"] * held.ban_members),
        created=user.created_at,
        joined=user.joined_at,
    )


def caller_of(interaction: discord.Interaction, server: int) -> Caller:
    language: Language = "ja" if interaction.locale is discord.Locale.japanese else "en"
    member = member_of(interaction.user, interaction.permissions)
    return Caller(community_of(server), str(interaction.channel_id), member, language)


def parents_of(channel: object) -> tuple[str, ...]:
    if isinstance(channel, discord.Thread):
        return (str(channel.parent_id), *parents_of(channel.parent))
    category = getattr(channel, "category_id", None)
    return (str(category),) if category else ()


def post_of(message: discord.Message, server: int, channel: object, *, edited: bool = False) -> Post:
    # The notice of a thread's new title is the only event that says who wrote it.
    renames = message.type is discord.MessageType.channel_name_change
    files = [*message.attachments, *(file for forward in message.message_snapshots for file in forward.attachments)]
    return Post(
        community=community_of(server),
        channel=str(message.channel.id),
        id=f"{TITLE_PREFIX}{message.channel.id}" if renames else str(message.id),
        author=member_of(_author(message)),
        text=message.content,
        time=message.created_at,
        extras=_extras(message),
        parents=parents_of(channel),
        link=f"https://discord.com/channels/{server}/{message.channel.id}/{message.id}",
        edited=edited or renames,
        attachments=tuple(f"{file.size}:{file.content_type}:{file.width}x{file.height}" for file in files),
        mentions=len({*message.raw_mentions, *message.raw_role_mentions}) if "<@" in message.content else 0,
        deletable=renames or not isinstance(channel, discord.TextChannel) or _may_delete(channel),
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


def _may_delete(channel: discord.TextChannel) -> bool:
    return channel.permissions_for(channel.guild.me).manage_messages


def _author(message: discord.Message) -> discord.User | discord.Member:
    """An app that is installed on someone's own account, and not in the server, posts on their behalf."""
    used = message.interaction_metadata
    return used.user if used and used.is_user_integration() and not used.is_guild_integration() else message.author


def _extras(message: discord.Message) -> tuple[str, ...]:
    parts = message.embeds, message.attachments, message.stickers, message.message_snapshots, message.poll
    if not any((*parts, getattr(message, "components", None))):  # as in most messages
        return ()
    payload = _payload(message)
    payload["message_snapshots"] = [{"message": _payload(forward)} for forward in message.message_snapshots]
    if poll := message.poll:
        payload["poll"] = [{"text": text} for text in (poll.question, *(answer.text for answer in poll.answers))]
    return extras(payload)


def _payload(message: discord.Message | discord.MessageSnapshot) -> Json:
    """The parts of a message that hold text, as the API gave them."""
    return {
        "content": message.content,
        "embeds": [embed.to_dict() for embed in message.embeds],
        "components": [component.to_dict() for component in getattr(message, "components", ())],  # may be unset
        "attachments": [{**file.to_dict(), "title": file.title} for file in message.attachments],
        "sticker_items": [{"name": sticker.name} for sticker in message.stickers],
    }
