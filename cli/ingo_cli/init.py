"""ingo init"""

import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from ingo_bot.events import Language
from ingo_cli.common import out
from ingo_plugins.discord.invite import PORTAL, application_of, invite_link
from ingo_plugins.slack.manifest import APPS, manifest

_UNKNOWN = "APPLICATION_ID"
_TEXT = {
    "discord": (
        f"1. Create an application at {PORTAL}\n"
        "2. Under Bot, turn on Message Content Intent, and copy the token from Reset Token.",
        f"1. {PORTAL} でアプリケーションを作成します。\n"
        "2. Bot のページで Message Content Intent を有効にし、Reset Token でトークンをコピーします。",
    ),
    "invite": (
        "3. Invite the bot:\n   {link}\n   With Manage Server, which only /ingo automod needs:\n   {automod}",
        "3. ボットを招待します:\n   {link}\n   /ingo automod を使う場合（「サーバー管理」権限つき）:\n   {automod}",
    ),
    "unknown": (
        f"   Replace {_UNKNOWN} with the id under General Information.",
        f"   {_UNKNOWN} は、General Information にある ID に置き換えてください。",
    ),
    "rule": (
        "Discord forbids training on messages without its permission (developer policy, rule 21). Until you set "
        "discord_training_permission, ingo filters there, but collects and learns nothing.",
        "Discord は、許可なくメッセージを学習に使うことを禁じています（開発者ポリシー第 21 項）。"
        "discord_training_permission を設定するまで、Discord では検知だけを行い、収集も学習もしません。",
    ),
    "slack": (
        f"1. At {APPS}, choose Create New App > From a manifest, and paste {{manifest}}\n"
        "2. Install it, and copy the bot token (xoxb-). An admin's user token (xoxp-) also lets ingo delete.\n"
        "3. Under Basic Information, make an app-level token (xapp-) with connections:write.\n"
        "4. Type /invite @ingo in each channel to moderate.",
        f"1. {APPS} で Create New App > From a manifest を選び、{{manifest}} の内容を貼り付けます。\n"
        "2. インストールして、ボットトークン（xoxb-）をコピーします。削除には管理者の xoxp- も必要です。\n"
        "3. Basic Information で、connections:write つきのアプリレベルトークン（xapp-）を作成します。\n"
        "4. 対象の各チャンネルで /invite @ingo と入力します。",
    ),
    "ask": ("{name} (hidden; Enter to skip)", "{name}（表示されません。Enter で省略）"),
    "wrote": (
        "Wrote {config}. Tokens go there, or in the environment.",
        "{config} を作成しました。トークンはここか環境変数に設定します。",
    ),
    "kept": ("{config} exists, and was left as it is.", "{config} はすでにあるため、変更していません。"),
    "next": (
        "Next: ingo doctor, then ingo run, then /ingo setup in a private channel for moderators.",
        "次は ingo doctor、ingo run の順に実行し、モデレーター用のプライベートチャンネルで /ingo setup と入力します。",
    ),
}


def init(
    config: Annotated[Path, typer.Option(metavar="FILE", envvar="INGO_CONFIG", help="Where to write.")] = Path(
        "ingo.toml"
    ),
    language: Annotated[Language | None, typer.Option(help="Of these steps, and of the bot.")] = None,
    application_id: Annotated[
        int | None, typer.Option(help="Discord's, for the invite link, if no token is set.")
    ] = None,
) -> None:
    """Write ingo.toml and the Slack manifest, and give the Discord invite link.

    In a terminal it asks for the tokens. It never changes a file that exists.
    """
    from ingo_bot.settings import Settings, load_settings

    if new := not (config.exists() and config.stat().st_size):
        config.parent.mkdir(parents=True, exist_ok=True)
        config.touch()
        config.chmod(0o600)  # it may hold tokens
    settings = load_settings(config)
    chosen = language or settings.language
    answers: dict[str, str] = {"language": chosen}

    def text(key: str, **values: object) -> str:
        return _TEXT[key][chosen == "ja"].format(**values)

    def token(name: str) -> str:
        if (known := getattr(settings, name)) or not (new and sys.stdin.isatty()):
            return str(known.get_secret_value()) if known else ""
        answers[name] = typer.prompt(text("ask", name=name), "", hide_input=True, show_default=False).strip()
        return answers[name]

    _section("Discord", text("discord"))
    application = application_of(token("discord_token")) or application_id or _UNKNOWN
    links = {"link": invite_link(application), "automod": invite_link(application, automod=True)}
    hint = [text("unknown")] if application == _UNKNOWN else []
    out.print(text("invite", **links), *hint, text("rule"), sep="\n", soft_wrap=True)

    manifest_file = config.with_name("slack-manifest.json")
    if not manifest_file.exists():
        manifest_file.write_text(json.dumps(manifest(chosen), ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    _section("Slack", text("slack", manifest=manifest_file))
    if token("slack_bot_token"):
        token("slack_app_token")
        token("slack_user_token")

    if new:
        entries = [
            _entry(name, f.description or "", answers.get(name), f.default) for name, f in Settings.model_fields.items()
        ]
        heading = "# ingo's settings. An environment variable such as INGO_DISCORD_TOKEN overrides its entry here."
        config.write_text("\n\n".join([heading, *entries]) + "\n", encoding="utf-8")
    _section(text("wrote" if new else "kept", config=config), text("next"))


def _section(title: str, steps: str) -> None:
    out.print(f"\n{title}", style="bold", soft_wrap=True)
    out.print(steps, soft_wrap=True)


def _entry(name: str, description: str, value: str | None, default: object) -> str:
    """One setting under its description, as a comment unless it has a value."""
    shown = json.dumps(value or (default if isinstance(default, str | int | float) else ""), ensure_ascii=False)
    comment = textwrap.fill(description, 100, initial_indent="# ", subsequent_indent="# ")
    return f"{comment}\n{'' if value else '# '}{name} = {shown}"
