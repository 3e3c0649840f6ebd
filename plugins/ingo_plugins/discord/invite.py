"""The permissions that ingo asks of a server, and the link that asks for them."""

import base64
from typing import NamedTuple

PORTAL = "https://discord.com/developers/applications"


class Permission(NamedTuple):
    bit: int
    english: str
    japanese: str


# Keyed by discord.py's names for them.
NEEDED = {
    "view_channel": Permission(1 << 10, "View Channels", "チャンネルを見る"),
    "send_messages": Permission(1 << 11, "Send Messages", "メッセージを送信"),
    "manage_messages": Permission(1 << 13, "Manage Messages", "メッセージの管理"),
    "embed_links": Permission(1 << 14, "Embed Links", "埋め込みリンク"),
    "read_message_history": Permission(1 << 16, "Read Message History", "メッセージ履歴を読む"),
    "manage_threads": Permission(1 << 34, "Manage Threads", "スレッドの管理"),
    "send_messages_in_threads": Permission(1 << 38, "Send Messages in Threads", "スレッドでメッセージを送信"),
    "moderate_members": Permission(1 << 40, "Timeout Members", "メンバーをタイムアウト"),
}
PERMISSIONS = NEEDED | {"manage_guild": Permission(1 << 5, "Manage Server", "サーバー管理")}  # only for AutoMod


def invite_link(application: int | str, *, automod: bool = False) -> str:
    bits = sum(permission.bit for permission in (PERMISSIONS if automod else NEEDED).values())
    return f"https://discord.com/oauth2/authorize?client_id={application}&scope=bot&permissions={bits}"


def application_of(token: str) -> str | None:
    """A bot token begins with the bot's id in base64, which is also its application's."""
    try:
        decoded = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
    except ValueError:
        return None
    return decoded.decode() if decoded.isdigit() else None
