"""`/ingo`, the report menu and button clicks."""

import asyncio
import inspect
import io
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.app_commands import locale_str

from ingo_bot.cards import Reply
from ingo_bot.events import Caller
from ingo_bot.platform import PlatformError
from ingo_bot.signature import Option, Signature
from ingo_bot.wording import Wording
from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.formats import LARGEST_LEXICON
from ingo_plugins import common
from ingo_plugins.common.errors import reply_or_error
from ingo_plugins.common.truncation import truncate, utf16_length
from ingo_plugins.discord import say
from ingo_plugins.discord.conversion import caller_of, post_of, server_of
from ingo_plugins.discord.errors import api_errors
from ingo_plugins.discord.rendering import BUTTON_PREFIX, render

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
_IN_SERVERS = app_commands.AppCommandContext(guild=True)
_KINDS = {
    "text": discord.AppCommandOptionType.string,
    "number": discord.AppCommandOptionType.integer,
    "user": discord.AppCommandOptionType.user,
    "role": discord.AppCommandOptionType.role,
    "channel": discord.AppCommandOptionType.channel,
    "file": discord.AppCommandOptionType.attachment,
}


class _Japanese(app_commands.Translator):
    async def translate(self, string: locale_str, locale: discord.Locale, context: object) -> str | None:
        return string.extras.get("ja") if locale is discord.Locale.japanese else None


class _Localised:
    """A command that carries its own translations, since a tree has one translator and it may be the host's."""

    payload: dict[str, Any] | None = None

    async def localise(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        self.payload = self.payload or await super().get_translated_payload(tree, _Japanese())  # type: ignore[misc]
        return self.payload

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        return self.payload or super().to_dict(tree)  # type: ignore[misc]

    async def get_translated_payload(self, tree: app_commands.CommandTree[Any], translator: object) -> dict[str, Any]:
        return await self.localise(tree)


class Root(_Localised, app_commands.Group): ...


class Menu(_Localised, app_commands.ContextMenu): ...


class _RawOption(app_commands.Transformer):
    """Passes an option's value on unchanged, so that it needs nothing from discord.py's cache."""

    def __init__(self, option: Option) -> None:
        self._type = _KINDS[option.kind]

    @property
    def type(self) -> discord.AppCommandOptionType:
        return self._type

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return value


def build_commands(bot: "Bot") -> tuple[Root, Menu]:
    # Open to everyone: moderators may be named by role, and the bot authorises each command itself.
    root = Root(name="ingo", description=_localised(common.say("moderation")), allowed_contexts=_IN_SERVERS)
    for signature in (each for each in bot.signatures if each.root == "ingo"):
        group, _, name = signature.name.rpartition(" ")
        parent = root.get_command(group) if group else root
        if not isinstance(parent, app_commands.Group):
            parent = app_commands.Group(name=group, description=_help(signature), parent=root)
        parent.add_command(
            app_commands.Command(name=name, description=_help(signature), callback=_callback(bot, signature))
        )

    async def report(interaction: discord.Interaction, message: discord.Message) -> None:
        async def run(caller: Caller) -> Reply:
            if message.author == interaction.client.user:
                raise PlatformError(common.say("own_message"))
            return await bot.report(caller, post_of(message, server_of(caller.community), interaction.channel))

        if interaction.guild_id:
            await _respond(interaction, interaction.guild_id, run)

    return root, Menu(name=_localised(common.say("report")), callback=report, allowed_contexts=_IN_SERVERS)


async def click(bot: "Bot", interaction: discord.Interaction) -> None:
    """Answer any interaction that is a click on one of ingo's buttons, however old."""
    custom_id = interaction.custom_id or ""
    if not custom_id.startswith(BUTTON_PREFIX):
        return
    carried, _, action = custom_id.removeprefix(BUTTON_PREFIX).partition(":")
    if server := interaction.guild_id or (carried.isdecimal() and int(carried)):
        await _respond(interaction, server, lambda caller: bot.click(caller, action))


def _localised(phrase: Phrase) -> locale_str:
    return locale_str(str(phrase), ja=phrase.translate("ja"))


def _help(described: Signature | Option) -> locale_str:
    return locale_str(truncate(described.help["en"], 100), ja=truncate(described.help["ja"], 100))


def _callback(bot: "Bot", signature: Signature) -> Callable[..., Any]:
    """A callback whose parameters discord.py reads as the command's options."""
    options = {f"option{number}": option for number, option in enumerate(signature.options)}

    async def callback(interaction: discord.Interaction, **given: Any) -> None:
        async def run(caller: Caller) -> Reply:
            arguments: dict[str, str | bytes] = {}
            for parameter, value in given.items():
                name = options[parameter].name
                if isinstance(value, discord.Attachment):
                    arguments |= {name: await _download(value), f"{name}_name": value.filename}
                elif value is not None:
                    arguments[name] = str(getattr(value, "id", value))
            return await bot.command(caller, signature.name, arguments)

        if interaction.guild_id:
            await _respond(interaction, interaction.guild_id, run)

    parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)]
    for parameter, option in options.items():
        default = inspect.Parameter.empty if option.required else None
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(parameter, kind, default=default, annotation=_RawOption(option)))
        app_commands.rename(**{parameter: option.name})(callback)
        app_commands.describe(**{parameter: _help(option)})(callback)
        if option.choices:
            names = [locale_str(value, ja=Wording("ja").name(option.name, value)) for value in option.choices]
            choices = [app_commands.Choice(name=name, value=name.message) for name in names]
            app_commands.choices(**{parameter: choices})(callback)
        elif option.completes:
            app_commands.autocomplete(**{parameter: _completer(bot, signature, option)})(callback)
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return callback


async def _download(file: discord.Attachment) -> bytes:
    if file.size > LARGEST_LEXICON:
        raise PlatformError(say("error.file_too_large", megabytes=LARGEST_LEXICON // 2**20))
    with api_errors():
        return await file.read()


def _completer(bot: "Bot", signature: Signature, option: Option) -> Callable[..., Any]:
    async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        caller = caller_of(interaction, interaction.guild_id or 0)
        try:
            async with asyncio.timeout(2):  # Discord waits three seconds, and this answer cannot be deferred
                values = await bot.complete(caller, signature.name, option.name, typed)
        except TimeoutError:
            return []
        return [app_commands.Choice(name=value, value=value) for value in values if utf16_length(value) <= 100]

    return complete


async def _respond(interaction: discord.Interaction, server: int, work: Callable[[Caller], Awaitable[Reply]]) -> None:
    """Acknowledge first, to meet the three-second deadline however long the work takes."""
    is_click = interaction.type is discord.InteractionType.component
    caller = caller_of(interaction, server)
    try:
        await interaction.response.defer(ephemeral=True, thinking=not is_click)
        reply = await reply_or_error(caller, work)
        carried = None if interaction.guild_id else server
        for card in reply.cards:
            await interaction.followup.send(**render(card, carried), ephemeral=True)
        if reply.file:
            file = discord.File(io.BytesIO(reply.file.content), reply.file.name)
            await interaction.followup.send(file=file, ephemeral=True)
        if not (is_click or reply.cards or reply.file):
            await interaction.delete_original_response()
    except discord.HTTPException as error:
        log.warning("Discord did not take an answer: status %s, code %s", error.status, error.code)
