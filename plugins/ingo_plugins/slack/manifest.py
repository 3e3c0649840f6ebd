"""The Slack app that ingo needs."""

from typing import Any

from ingo_bot.events import Language

APPS = "https://api.slack.com/apps"
COMMAND = "/ingo"
REPORT = "ingo_report"
EVENTS = (
    *("message.channels", "message.groups", "channel_deleted", "group_deleted"),
    *("user_change", "team_join", "subteam_members_changed", "app_uninstalled", "tokens_revoked"),
)
# What stops working without each scope.
SCOPES = {
    "channels:history": ("read public channels", "パブリックチャンネルの閲覧"),
    "groups:history": ("read private channels", "プライベートチャンネルの閲覧"),
    "channels:read": ("list public channels", "パブリックチャンネルの確認"),
    "groups:read": ("list private channels", "プライベートチャンネルの確認"),
    "chat:write": ("post alerts", "通知の投稿"),
    "commands": ("take commands and reports", "コマンドと報告の受け付け"),
    "users:read": ("tell who is an admin", "管理者の確認"),
    "usergroups:read": ("use user groups as roles", "ユーザーグループの利用"),
    "files:read": ("import word lists", "単語リストのインポート"),
    "files:write": ("export word lists", "単語リストのエクスポート"),
    "im:write": ("send an export privately", "エクスポートの送付"),
}


def manifest(language: Language = "en") -> dict[str, Any]:
    about, report, explanation = {
        "en": ("Moderation", "Report to moderators", "Send this message to the moderators"),
        "ja": ("モデレーション", "モデレーターに報告", "このメッセージをモデレーターに送ります"),
    }[language]
    return {
        "display_information": {"name": "ingo", "description": about},
        "features": {
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},  # for warnings
            "bot_user": {"display_name": "ingo", "always_online": False},
            "slash_commands": [{"command": COMMAND, "description": about, "usage_hint": "help", "should_escape": True}],
            "shortcuts": [{"name": report, "type": "message", "callback_id": REPORT, "description": explanation}],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES), "user": ["chat:write"]}},
        "settings": {
            "event_subscriptions": {"bot_events": list(EVENTS)},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
