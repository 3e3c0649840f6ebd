"""Find wrong tokens, missing scopes and missing channels, for `ingo doctor` and `/ingo status`."""

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.common.errors import problem
from ingo_plugins.slack import say
from ingo_plugins.slack.errors import SlackError, api_errors
from ingo_plugins.slack.manifest import APPS, SCOPES
from ingo_plugins.slack.workspace import Workspace, scopes_of


def wrong_token(kind: str, code: str, language: Language) -> Problem:
    page = "Basic Information > App-Level Tokens (connections:write)" if kind == "APP" else "OAuth & Permissions"
    return problem(say("problem.token", kind=kind, code=code, page=page, apps=APPS), language, blind=kind != "USER")


def check_scopes(workspace: Workspace, language: Language) -> list[Problem]:
    return [
        problem(
            say("problem.scope", scope=scope, purpose=say(f"scope.{scope}")),
            language,
            blind=scope == "channels:history",
        )
        for scope in SCOPES
        if scope not in workspace.scopes
    ]


async def check_user_token(workspace: Workspace, token: str, language: Language) -> list[Problem]:
    """Check that the token is an admin's of this workspace, and may delete messages."""
    try:
        with api_errors():
            found = await workspace.client.auth_test(token=token)
    except SlackError as error:
        return [wrong_token("USER", error.code, language)]
    may_write = found["team_id"] == workspace.team and "chat:write" in scopes_of(found.headers)
    role_unknown = "users:read" not in workspace.scopes  # which is a problem of its own
    if may_write and (role_unknown or (await workspace.caller(found["user_id"], "")).member.admin):
        return []
    return [problem(say("problem.user_token"), language)]


async def check_channels(workspace: Workspace, alerts: str | None, language: Language) -> list[Problem]:
    if not {"channels:read", "groups:read"} <= workspace.scopes:
        return []
    with api_errors():
        pages = await workspace.client.users_conversations(
            types="public_channel,private_channel", exclude_archived=True, limit=999
        )
        joined = {channel["id"]: channel async for page in pages for channel in page["channels"]}
    problems = [] if joined.keys() - {alerts} else [problem(say("problem.no_channel"), language, blind=True)]
    if alerts and alerts not in joined:
        problems.append(problem(say("problem.alerts_gone"), language))
    elif alerts and (joined[alerts].get("is_ext_shared") or not joined[alerts].get("is_private")):
        problems.append(problem(say("problem.alerts_public"), language))
    return problems
