"""The manifest of ingo's Slack app."""

from collections.abc import Sequence
from typing import Any

from ingo_bot.events import Language
from ingo_bot.signature import Signature
from ingo_plugins import common
from ingo_plugins.common.truncation import truncate
from ingo_plugins.slack.wording import say

APPS = "https://api.slack.com/apps"
REPORT, MENU_PREFIX = "ingo_report", "ingo_menu:"  # the shortcuts' callback ids
EVENTS = (
    *("message.channels", "message.groups", "channel_created", "channel_unarchive", "channel_deleted", "group_deleted"),
    *("member_joined_channel", "member_left_channel", "user_change", "team_join", "subteam_members_changed"),
    *("app_uninstalled", "tokens_revoked"),
)
OPTIONAL_SCOPES = ("channels:join", "channels:write.topic", "groups:write.topic")
SCOPES = (
    *("channels:history", "groups:history", "channels:read", "groups:read", "chat:write", "commands"),
    *("users:read", "usergroups:read", "files:read", "files:write", "im:write", *OPTIONAL_SCOPES),
)


def manifest(signatures: Sequence[Signature], language: Language = "en") -> dict[str, Any]:
    about = common.say("moderation").translate(language)
    roots = dict.fromkeys(f"/{signature.root}" for signature in signatures)
    # Slack has no menu on a member, so those commands are shortcuts on a message, for its author.
    shortcuts = [
        (REPORT, common.say("report").translate(language), say("report_help").translate(language)),
        *((MENU_PREFIX + s.name, s.menu[language], truncate(s.help[language], 150)) for s in signatures if s.menu),
    ]
    return {
        "display_information": {"name": "ingo", "description": about},
        "features": {
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},  # for warnings
            "bot_user": {"display_name": "ingo", "always_online": False},
            "slash_commands": [
                {"command": root, "description": about, "usage_hint": "help", "should_escape": True} for root in roots
            ],
            "shortcuts": [
                {"name": name, "type": "message", "callback_id": id, "description": help}
                for id, name, help in shortcuts
            ],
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
