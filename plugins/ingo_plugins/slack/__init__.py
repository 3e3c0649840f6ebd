"""Slack, through slack-bolt, which is imported only when a token is set."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from ingo_bot.hooks import hookimpl
from ingo_lexicon.catalogue import Catalogue
from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from pydantic import SecretStr
    from slack_bolt.async_app import AsyncApp

    from ingo_bot.bot import Bot
    from ingo_bot.platform import Platform
    from ingo_bot.settings import Settings

say = Catalogue(__name__)


@hookimpl
def ingo_platforms(settings: "Settings") -> "list[Platform]":
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_user_token):
        return []
    bot_token = _token(settings.slack_bot_token, "BOT", "xoxb-", "OAuth & Permissions")
    app_token = _token(settings.slack_app_token, "APP", "xapp-", "Basic Information > App-Level Tokens")
    user_token = _user_token(settings)
    from ingo_plugins.slack.standalone import StandaloneSlack

    return [StandaloneSlack(bot_token, app_token, user_token)]


@asynccontextmanager
async def moderate(app: "AsyncApp", settings: "Settings | None" = None) -> AsyncIterator["Bot"]:
    """Run ingo inside an async Bolt app for one workspace. Enter this once the app's own listeners are registered."""
    from ingo_bot.settings import load_settings
    from ingo_plugins.common.background import BackgroundBot
    from ingo_plugins.slack.hosted import HostedSlack

    settings = settings or load_settings()
    platform = HostedSlack(app, _user_token(settings))
    background = BackgroundBot(settings, platform, platform.attached)
    try:
        await background.started()
        yield background.bot
    finally:
        await background.stop()


def _user_token(settings: "Settings") -> str | None:
    given = settings.slack_user_token
    return _token(given, "USER", "xoxp-", "OAuth & Permissions") if given else None


def _token(given: "SecretStr | None", kind: str, prefix: str, page: str) -> str:
    token = given.get_secret_value().strip() if given else ""
    if not (token.startswith(prefix) and token.isascii() and token.isprintable()):
        fault = "is not that kind of token" if token else "is not set"
        raise IngoError(f"INGO_SLACK_{kind}_TOKEN {fault}. It starts with {prefix}, under {page} in your Slack app.")
    return token
