"""Answer commands and button clicks."""

import io
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import discord

from ingo_bot.cards import Reply
from ingo_bot.events import Caller
from ingo_plugins.common.errors import reply_or_error
from ingo_plugins.discord.conversion import caller_of
from ingo_plugins.discord.rendering import BUTTON_PREFIX, render

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)


async def click(bot: "Bot", interaction: discord.Interaction) -> None:
    """Answer an interaction if it is a click on one of ingo's buttons, however old."""
    custom_id = interaction.custom_id or ""
    if custom_id.startswith(BUTTON_PREFIX):
        server, _, action = custom_id.removeprefix(BUTTON_PREFIX).partition(":")
        await respond(
            interaction, lambda caller: bot.click(caller, action), int(server) if server.isdecimal() else None
        )


async def respond(
    interaction: discord.Interaction, work: Callable[[Caller], Awaitable[Reply]], about: int | None = None
) -> None:
    """Acknowledge within Discord's three seconds, do the work, and show its reply to the caller alone.

    `about` is the server that a direct message's button belongs to.
    """
    if not (server := interaction.guild_id or about):
        return
    is_command = interaction.type is not discord.InteractionType.component
    try:
        await interaction.response.defer(ephemeral=True, thinking=is_command)
        reply = await reply_or_error(caller_of(interaction, server), work)
        messages: list[dict[str, Any]] = [
            render(card, None if interaction.guild_id else server) for card in reply.cards
        ]
        files = [discord.File(io.BytesIO(reply.file.content), reply.file.name)] if reply.file else []
        if is_command and (messages or files):  # the first answer takes the place of "thinking"
            await interaction.edit_original_response(**(messages.pop(0) if messages else {}), attachments=files)
        elif is_command:
            await interaction.delete_original_response()
        elif files:
            messages.append({"files": files})
        for message in messages:
            await interaction.followup.send(**message, ephemeral=True)
    except discord.HTTPException as error:
        log.warning("Discord did not take an answer: status %s, code %s", error.status, error.code)
