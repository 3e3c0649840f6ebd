"""Find missing intents and permissions, for `ingo doctor` and `/ingo status`."""

from collections.abc import Awaitable, Callable, Iterator

import discord

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.common.errors import problem
from ingo_plugins.discord.lookup import Channel, permissions_in
from ingo_plugins.discord.permissions import OPTIONAL, PORTAL, REQUIRED, invite_link, missing
from ingo_plugins.discord.wording import say

_SERVERS_A_PAGE = 200  # Discord's maximum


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
    channels = [c for c in guild.channels if not isinstance(c, discord.CategoryChannel) and str(c.id) != alerts]
    # Discord obfuscates these, so they cannot be named, and a public one looks like one that is private by choice.
    if hidden := sum(not permissions_in(channel).view_channel for channel in channels):
        blind = hidden == len(channels)
        yield problem(say("problem.hidden", count=hidden), language, blind=blind, optional=not blind)
    yield from _check_permissions(guild.name, guild.me.guild_permissions, guild.me.id, language)


async def check_alerts(
    guild: discord.Guild, alerts: str, is_public: Callable[[Channel], Awaitable[bool]], language: Language
) -> list[Problem]:
    channel = guild.get_channel_or_thread(int(alerts))
    if not isinstance(channel, Channel):
        return [problem(say("problem.alerts_gone"), language)]
    held = permissions_in(channel)
    if not held.view_channel:
        return [problem(say("problem.alerts_hidden"), language)]
    found = [say("problem.alerts_public", channel=channel.name)] if await is_public(channel) else []
    if lacking := missing(held, needed_to_post(channel)):
        found.append(say("problem.alerts_closed", channel=channel.name, permissions=lacking))
    return [problem(phrase, language) for phrase in found]


def needed_to_post(channel: object) -> tuple[str, ...]:
    sends = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    return ("view_channel", sends, "embed_links")


def _check_permissions(server: str, held: discord.Permissions, app: int, language: Language) -> Iterator[Problem]:
    if held.administrator:
        return
    if lacking := missing(held, REQUIRED):
        yield problem(say("problem.permissions", server=server, permissions=lacking, link=invite_link(app)), language)
    if lacking := missing(held, OPTIONAL):
        features = missing(held, OPTIONAL, "feature")
        phrase = say("problem.optional", server=server, permissions=lacking, features=features, link=invite_link(app))
        yield problem(phrase, language, optional=True)
