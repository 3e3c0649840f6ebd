"""Slack, through slack-bolt, which is imported only when a token is set."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from ingo_bot.hooks import hookimpl

if TYPE_CHECKING:
    from pydantic import SecretStr
    from slack_bolt.async_app import AsyncApp

    from ingo_bot.bot import Bot
    from ingo_bot.platform import Platform
    from ingo_bot.settings import Settings


@hookimpl
def ingo_platforms(settings: "Settings") -> "list[Platform]":
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_user_token):
        return []
    from ingo_plugins.slack.standalone import StandaloneSlack

    tokens = settings.slack_bot_token, settings.slack_app_token, settings.slack_user_token
    bot_token, app_token, user_token = map(_reveal, tokens)
    return [StandaloneSlack(bot_token, app_token, user_token)]


@asynccontextmanager
async def moderate(app: "AsyncApp", settings: "Settings | None" = None) -> AsyncIterator["Bot"]:
    """Run ingo inside an async Bolt app for one workspace. Enter this once the app's own listeners are registered."""
    from ingo_bot.settings import load_settings
    from ingo_plugins.common.background import BackgroundBot
    from ingo_plugins.slack.hosted import HostedSlack

    settings = settings or load_settings()
    platform = HostedSlack(app, _reveal(settings.slack_user_token))
    background = BackgroundBot(settings, platform, platform.attached)
    try:
        await background.started()
        yield background.bot
    finally:
        await background.stop()


def _reveal(token: "SecretStr | None") -> str:
    return token.get_secret_value().strip() if token else ""
