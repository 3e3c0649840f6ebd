"""What is missing on Discord, and how to put it right."""

import discord

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.answering import problem
from ingo_plugins.discord.invite import NEEDED, PORTAL, invite_link


def wrong_token(language: Language) -> Problem:
    return problem(
        language,
        ("Discord refused INGO_DISCORD_TOKEN.", f"Copy a new one from Bot > Reset Token at {PORTAL}"),
        ("INGO_DISCORD_TOKEN が Discord に拒否されました。", f"{PORTAL} の Bot > Reset Token で発行し直してください。"),
        blind=True,
    )


def intent_not_granted(language: Language) -> Problem:
    return problem(
        language,
        ("The Message Content intent is off.", f"Turn on Bot > Message Content Intent at {PORTAL}"),
        ("Message Content インテントが無効です。", f"{PORTAL} の Bot > Message Content Intent を有効にしてください。"),
        blind=True,
    )


def intent_not_requested(language: Language) -> Problem:
    return problem(
        language,
        ("This bot does not ask for message content.", "Set intents.message_content = True in its code."),
        (
            "このボットはメッセージの内容を要求していません。",
            "コードで intents.message_content = True にしてください。",
        ),
        blind=True,
    )


def may_read_content(application: discord.AppInfo) -> bool:
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


async def of_application(client: discord.Client, language: Language) -> list[Problem]:
    """For a client that has logged in and opened no gateway."""
    application = client.application or await client.application_info()
    problems = [] if may_read_content(application) else [intent_not_granted(language)]
    if application.interactions_endpoint_url:
        problems.append(
            problem(
                language,
                ("Commands and clicks go to a web address.", f"Clear Interactions Endpoint URL at {PORTAL}"),
                (
                    "コマンドとクリックが別の URL に届きます。",
                    f"{PORTAL} の Interactions Endpoint URL を空にしてください。",
                ),
            )
        )
    servers = page = await client.http.get_guilds(200, with_counts=False)
    while len(page) == 200:
        page = await client.http.get_guilds(200, after=page[-1]["id"], with_counts=False)
        servers = servers + page
    for server in servers:
        held = discord.Permissions(int(server.get("permissions", 0)))
        problems += _lacking(server["name"], held, application.id, language)
    if not servers:
        link = invite_link(application.id)
        english = ("The bot is in no server.", f"Invite it: {link}")
        problems.append(
            problem(language, english, ("ボットがどのサーバーにもいません。", f"招待してください: {link}"), blind=True)
        )
    return problems


def of_server(guild: discord.Guild, alerts: str | None, language: Language) -> list[Problem]:
    problems = _unread(guild, alerts, language) + _lacking(
        guild.name, guild.me.guild_permissions, guild.me.id, language
    )
    if alerts is None:
        return problems
    channel = guild.get_channel_or_thread(int(alerts))
    if channel is None or isinstance(channel, discord.ForumChannel | discord.CategoryChannel):
        english = ("The alerts channel is gone, or is not a text channel.", "Choose another with /ingo setup.")
        japanese = ("通知チャンネルがないか、テキストチャンネルではありません。", "/ingo setup で選び直してください。")
        return [*problems, problem(language, english, japanese)]
    held = permissions_in(channel)
    if names := _names([name for name in needed_to_post(channel) if not getattr(held, name)], language):
        english = (f"ingo cannot post in #{channel.name}.", f"Allow it {names} there.")
        japanese = (f"#{channel.name} に投稿できません。", f"そのチャンネルで ingo に{names}を許可してください。")
        problems.append(problem(language, english, japanese))
    if isinstance(channel, discord.TextChannel) and channel.permissions_for(guild.default_role).view_channel:
        english = (f"Everyone can read the alerts in #{channel.name}.", "Make it private, and add ingo to it.")
        japanese = (f"#{channel.name} の通知は全員が読めます。", "プライベートにして、ingo を追加してください。")
        problems.append(problem(language, english, japanese))
    return problems


def permissions_in(channel: discord.abc.GuildChannel | discord.Thread) -> discord.Permissions:
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return discord.Permissions.none()
    return channel.permissions_for(channel.guild.me)


def needed_to_post(channel: object) -> tuple[str, ...]:
    sends = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    return ("view_channel", sends, "embed_links")


def _unread(guild: discord.Guild, alerts: str | None, language: Language) -> list[Problem]:
    """Channels that every member can read and ingo cannot. Hiding a private one from it is a choice."""
    channels = [c for c in guild.channels if not isinstance(c, discord.CategoryChannel) and str(c.id) != alerts]
    hidden = [channel for channel in channels if not permissions_in(channel).view_channel]
    blind = len(hidden) == len(channels)
    unread = [c for c in hidden if blind or c.permissions_for(guild.default_role).view_channel]
    if not unread:
        return []
    names = ", ".join(f"#{channel.name}" for channel in unread[:10]) + (", …" if len(unread) > 10 else "")
    english = (f"ingo cannot read {names}.", "Allow its role View Channel there.")
    japanese = (f"{names} を読めません。", "ingo のロールに「チャンネルを見る」を許可してください。")
    return [problem(language, english, japanese, blind=blind)]


def _lacking(server: str, held: discord.Permissions, application: int, language: Language) -> list[Problem]:
    names = _names([name for name in NEEDED if not (held.administrator or getattr(held, name))], language)
    link = invite_link(application)
    english = (f"In {server}, ingo lacks {names}.", f"Give that to its role, or invite it again: {link}")
    japanese = (f"{server} で ingo に{names}の権限がありません。", f"ロールに付与するか、招待し直してください: {link}")
    return [problem(language, english, japanese)] if names else []


def _names(permissions: list[str], language: Language) -> str:
    if language == "ja":
        return "".join(f"「{NEEDED[name].japanese}」" for name in permissions)
    return ", ".join(NEEDED[name].english for name in permissions)
