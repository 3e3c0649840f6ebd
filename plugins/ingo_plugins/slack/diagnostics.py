"""Find wrong tokens, missing scopes and missing channels, for `ingo doctor` and `/ingo status`."""

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.common.errors import problem
from ingo_plugins.slack.channels import Channels, is_public
from ingo_plugins.slack.errors import SlackError, api_errors
from ingo_plugins.slack.manifest import APPS, OPTIONAL_SCOPES, SCOPES
from ingo_plugins.slack.wording import say
from ingo_plugins.slack.workspace import Workspace, scopes_of

# Each kind of token: how it starts, and the page of the app's settings that shows it.
_TOKENS = {
    "BOT": ("xoxb-", "OAuth & Permissions"),
    "APP": ("xapp-", "Basic Information > App-Level Tokens (connections:write)"),
    "USER": ("xoxp-", "OAuth & Permissions"),
}


def check_form(kind: str, token: str, language: Language) -> list[Problem]:
    """Check, without a request, that a token is set and is of its kind."""
    if token.startswith(_TOKENS[kind][0]) and token.isascii() and token.isprintable():
        return []
    return [wrong_token(kind, "", language, "malformed" if token else "missing")]


def wrong_token(kind: str, code: str, language: Language, fault: str = "refused") -> Problem:
    prefix, page = _TOKENS[kind]
    what = say(f"token.{fault}", name=f"INGO_SLACK_{kind}_TOKEN", code=code)
    phrase = say("problem.token", fault=what, prefix=prefix, page=page, apps=APPS)
    return problem(phrase, language, blind=kind != "USER")


def check_scopes(workspace: Workspace, language: Language) -> list[Problem]:
    phrases = {scope: say("problem.scope", scope=scope, purpose=say(f"scope.{scope}")) for scope in SCOPES}
    return [
        problem(phrase, language, blind=scope == "channels:history", optional=scope in OPTIONAL_SCOPES)
        for scope, phrase in phrases.items()
        if scope not in workspace.scopes
    ]


async def check_user_token(workspace: Workspace, token: str, language: Language) -> list[Problem]:
    """Check that the token is an admin's of this workspace, and may delete messages."""
    if problems := check_form("USER", token, language):
        return problems
    try:
        with api_errors():
            found = await workspace.client.auth_test(token=token)
        may_write = found["team_id"] == workspace.team and "chat:write" in scopes_of(found.headers)
        role_unknown = "users:read" not in workspace.scopes  # which is a problem of its own
        if may_write and (role_unknown or (await workspace.caller(found["user_id"], "")).member.admin):
            return []
    except SlackError as error:
        return [wrong_token("USER", error.code, language)]
    return [problem(say("problem.user_token"), language)]


async def check_channels(
    workspace: Workspace, channels: Channels, alerts: str | None, language: Language
) -> list[Problem]:
    if not {"channels:read", "groups:read"} <= workspace.scopes:
        return []
    found = await channels.of_user(workspace.user, fresh=True)
    joined = {id: channel for id, channel in found.items() if not channel.get("is_archived")}
    problems = [] if joined.keys() - {alerts} else [problem(say("problem.no_channel"), language, blind=True)]
    if alerts and alerts not in joined:
        problems.append(problem(say("problem.alerts_gone"), language))
    elif alerts and is_public(joined[alerts]):
        problems.append(problem(say("problem.alerts_public"), language))
    return problems
