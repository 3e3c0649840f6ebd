"""What is missing on Slack, and how to put it right."""

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.answering import problem
from ingo_plugins.slack.errors import Refused, translated
from ingo_plugins.slack.manifest import APPS, SCOPES
from ingo_plugins.slack.workspace import Workspace, scopes_of


def wrong_token(kind: str, code: str, language: Language) -> Problem:
    name = f"INGO_SLACK_{kind}_TOKEN"
    page = "Basic Information > App-Level Tokens (connections:write)" if kind == "APP" else "OAuth & Permissions"
    english = (f"Slack refused {name} ({code}).", f"Copy it again from {page} at {APPS}")
    japanese = (f"{name} が Slack に拒否されました（{code}）。", f"{APPS} の {page} からコピーし直してください。")
    return problem(language, english, japanese, blind=kind != "USER")


def of_scopes(workspace: Workspace, language: Language) -> list[Problem]:
    return [
        problem(
            language,
            (f"Without the scope {scope}, ingo cannot {english}.", "Add it under OAuth & Permissions, and reinstall."),
            (
                f"スコープ {scope} がないため、{japanese}ができません。",
                "OAuth & Permissions で追加し、再インストールしてください。",
            ),
            blind=scope == "channels:history",
        )
        for scope, (english, japanese) in SCOPES.items()
        if scope not in workspace.scopes
    ]


async def of_user_token(workspace: Workspace, token: str, language: Language) -> list[Problem]:
    try:
        with translated():
            found = await workspace.client.auth_test(token=token)
    except Refused as error:
        return [wrong_token("USER", error.code, language)]
    fitting = found["team_id"] == workspace.team and "chat:write" in scopes_of(found.headers)
    unknowable = "users:read" not in workspace.scopes  # which is a problem of its own
    if fitting and (unknowable or (await workspace.caller(found["user_id"], "")).member.admin):
        return []
    english = (
        "INGO_SLACK_USER_TOKEN cannot delete members' messages.",
        "Have an admin of this workspace install the app, with the user scope chat:write, and use their token.",
    )
    japanese = (
        "INGO_SLACK_USER_TOKEN ではメンバーのメッセージを削除できません。",
        "管理者がユーザースコープ chat:write 付きでインストールし、そのトークンを設定してください。",
    )
    return [problem(language, english, japanese)]


async def of_channels(workspace: Workspace, alerts: str | None, language: Language) -> list[Problem]:
    if not {"channels:read", "groups:read"} <= workspace.scopes:
        return []
    with translated():
        pages = await workspace.client.users_conversations(
            types="public_channel,private_channel", exclude_archived=True, limit=999
        )
        joined = {channel["id"]: channel async for page in pages for channel in page["channels"]}
    problems = []
    if not joined.keys() - {alerts}:
        english = ("ingo is in no channel to read.", "Type /invite @ingo in each channel to moderate.")
        japanese = ("ingo が読めるチャンネルがありません。", "対象の各チャンネルで /invite @ingo と入力してください。")
        problems.append(problem(language, english, japanese, blind=True))
    if alerts and alerts not in joined:
        english = (
            "ingo is not in the alerts channel.",
            "Type /invite @ingo there, or choose another with /ingo setup.",
        )
        japanese = (
            "ingo が通知チャンネルにいません。",
            "そこで /invite @ingo と入力するか、/ingo setup で選び直してください。",
        )
        problems.append(problem(language, english, japanese))
    elif alerts and (joined[alerts].get("is_ext_shared") or not joined[alerts].get("is_private")):
        english = ("The alerts channel is public or shared.", "Choose a private one with /ingo setup.")
        japanese = (
            "通知チャンネルが公開または共有されています。",
            "/ingo setup でプライベートチャンネルを選んでください。",
        )
        problems.append(problem(language, english, japanese))
    return problems
