"""Build the slash commands and the menus from the bot's signatures."""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.app_commands import locale_str

from ingo_bot.cards import Reply
from ingo_bot.events import Caller, Language
from ingo_bot.platform import PlatformError
from ingo_bot.signature import Option, Signature
from ingo_bot.wording import Wording
from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.formats import LARGEST_LEXICON
from ingo_plugins import common
from ingo_plugins.common.truncation import truncate, utf16_length
from ingo_plugins.discord.conversion import caller_of, post_of, server_of
from ingo_plugins.discord.errors import api_errors
from ingo_plugins.discord.interactions import respond
from ingo_plugins.discord.wording import say

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

# Only in servers that have the bot. By default, a command follows a user who installs the app into any server.
_SCOPE: dict[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(guild=True),
    "allowed_installs": app_commands.AppInstallationType(guild=True),
}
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


def build_commands(bot: "Bot") -> list[Root | Menu]:
    """They are open to everyone: moderators may be named by role, and the bot authorises each command itself."""
    names = dict.fromkeys(signature.root for signature in bot.signatures)
    roots = {name: Root(name=name, description=_localised(common.say("moderation")), **_SCOPE) for name in names}
    for signature in bot.signatures:
        root, help = roots[signature.root], _help(signature)
        group, _, name = signature.name.rpartition(" ")
        parent = root.get_command(group) if group else root
        if not isinstance(parent, app_commands.Group):
            parent = app_commands.Group(name=group, description=help, parent=root)
        parent.add_command(app_commands.Command(name=name, description=help, callback=_callback(bot, signature)))
    member_menus = [_member_menu(bot, s.name, s.menu) for s in bot.signatures if s.menu]
    return [*roots.values(), _report_menu(bot), *member_menus]


def _report_menu(bot: "Bot") -> Menu:
    async def report(interaction: discord.Interaction, message: discord.Message) -> None:
        async def run(caller: Caller) -> Reply:
            if message.author == interaction.client.user:
                raise PlatformError(common.say("own_message"))
            return await bot.report(caller, post_of(message, server_of(caller.community), interaction.channel))

        await respond(interaction, run)

    return Menu(name=_localised(common.say("report")), callback=report, **_SCOPE)


def _member_menu(bot: "Bot", command: str, label: Mapping[Language, str]) -> Menu:
    async def callback(interaction: discord.Interaction, user: discord.User) -> None:
        await respond(interaction, lambda caller: bot.command(caller, command, {"user": str(user.id)}))

    return Menu(name=locale_str(label["en"], ja=label["ja"]), callback=callback, **_SCOPE)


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

        await respond(interaction, run)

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
