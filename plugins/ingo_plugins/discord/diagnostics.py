"""Find missing intents and permissions, for `ingo doctor` and `/ingo status`."""

from collections.abc import Iterator

import discord

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.common.errors import problem
from ingo_plugins.discord import say
from ingo_plugins.discord.permissions import PORTAL, REQUIRED, invite_link, missing

_SERVERS_A_PAGE = 200  # Discord's maximum
_CHANNELS_NAMED = 10


def blocker(name: str, language: Language = "en") -> Problem:
    """A problem that keeps the bot from reading any message: `token`, `intent_off` or `intent_not_requested`."""
    return problem(say(f"problem.{name}", portal=PORTAL), language, blind=True)


def may_read_content(application: discord.AppInfo) -> bool:
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


async def check_application(client: discord.Client, language: Language) -> list[Problem]:
    """Check the application and its permissions in each server. The client has logged in, and needs no gateway."""
    application = client.application or await client.application_info()
    problems = [] if may_read_content(application) else [blocker("intent_off", language)]
    if application.interactions_endpoint_url:
        problems.append(problem(say("problem.endpoint", portal=PORTAL), language))
    servers = page = await client.http.get_guilds(_SERVERS_A_PAGE, with_counts=False)
    while len(page) == _SERVERS_A_PAGE:
        page = await client.http.get_guilds(_SERVERS_A_PAGE, after=page[-1]["id"], with_counts=False)
        servers = servers + page
    for server in servers:
        held = discord.Permissions(int(server.get("permissions", 0)))
        problems += _check_permissions(server["name"], held, application.id, language)
    if not servers:
        problems.append(problem(say("problem.no_server", link=invite_link(application.id)), language, blind=True))
    return problems


def check_server(guild: discord.Guild, alerts: str | None, language: Language) -> Iterator[Problem]:
    yield from _check_visibility(guild, alerts, language)
    yield from _check_permissions(guild.name, guild.me.guild_permissions, guild.me.id, language)
    if alerts is None:
        return
    channel = guild.get_channel_or_thread(int(alerts))
    if channel is None or isinstance(channel, discord.ForumChannel | discord.CategoryChannel):
        yield problem(say("problem.alerts_gone"), language)
        return
    if lacking := missing(permissions_in(channel), needed_to_post(channel)):
        yield problem(say("problem.alerts_closed", channel=channel.name, permissions=lacking), language)
    if isinstance(channel, discord.TextChannel) and channel.permissions_for(guild.default_role).view_channel:
        yield problem(say("problem.alerts_public", channel=channel.name), language)


def permissions_in(channel: discord.abc.GuildChannel | discord.Thread) -> discord.Permissions:
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return discord.Permissions.none()
    return channel.permissions_for(channel.guild.me)


def needed_to_post(channel: object) -> tuple[str, ...]:
    sends = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    return ("view_channel", sends, "embed_links")


def _check_visibility(guild: discord.Guild, alerts: str | None, language: Language) -> Iterator[Problem]:
    """Report channels that every member can read and ingo cannot. Hiding a private one from it is a choice."""
    channels = [c for c in guild.channels if not isinstance(c, discord.CategoryChannel) and str(c.id) != alerts]
    hidden = [channel for channel in channels if not permissions_in(channel).view_channel]
    blind = len(hidden) == len(channels)
    if unread := [f"#{c.name}" for c in hidden if blind or c.permissions_for(guild.default_role).view_channel]:
        names = ", ".join(unread[:_CHANNELS_NAMED]) + (", …" if unread[_CHANNELS_NAMED:] else "")
        yield problem(say("problem.unread", channels=names), language, blind=blind)


def _check_permissions(server: str, held: discord.Permissions, app: int, language: Language) -> Iterator[Problem]:
    if not held.administrator and (lacking := missing(held, REQUIRED)):
        yield problem(say("problem.permissions", server=server, permissions=lacking, link=invite_link(app)), language)
