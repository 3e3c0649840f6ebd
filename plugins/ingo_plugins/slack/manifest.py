"""The manifest of ingo's Slack app."""

from typing import Any

from ingo_bot.events import Language
from ingo_lexicon.catalogue import translate
from ingo_plugins import common
from ingo_plugins.slack import say

APPS = "https://api.slack.com/apps"
COMMAND = "/ingo"
REPORT = "ingo_report"
EVENTS = (
    *("message.channels", "message.groups", "channel_deleted", "group_deleted"),
    *("user_change", "team_join", "subteam_members_changed", "app_uninstalled", "tokens_revoked"),
)
SCOPES = (
    *("channels:history", "groups:history", "channels:read", "groups:read", "chat:write", "commands"),
    *("users:read", "usergroups:read", "files:read", "files:write", "im:write"),
)


def manifest(language: Language = "en") -> dict[str, Any]:
    phrases = common.say("moderation"), common.say("report"), say("report_help")
    about, report, explanation = (translate(phrase, language) for phrase in phrases)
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
