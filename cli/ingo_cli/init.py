"""ingo init"""

import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from ingo_bot.events import Language
from ingo_cli.common import out
from ingo_lexicon.catalogue import Catalogue
from ingo_plugins.discord.permissions import PORTAL, application_of, invite_link
from ingo_plugins.slack.manifest import APPS, manifest

_UNKNOWN = "APPLICATION_ID"
say = Catalogue("ingo_cli")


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
    from ingo_bot.commands import SIGNATURES
    from ingo_bot.settings import Settings, load_settings

    if new := not (config.exists() and config.stat().st_size):
        config.parent.mkdir(parents=True, exist_ok=True)
        config.touch()
        config.chmod(0o600)  # it may hold tokens
    settings = load_settings(config)
    chosen = language or settings.language
    answers: dict[str, str] = {"language": chosen}

    def text(key: str, **values: object) -> str:
        return say(f"init.{key}", **values).translate(chosen)

    def token(name: str) -> str:
        if (known := getattr(settings, name)) or not (new and sys.stdin.isatty()):
            return str(known.get_secret_value()) if known else ""
        answers[name] = typer.prompt(text("ask", name=name), "", hide_input=True, show_default=False).strip()
        return answers[name]

    _section("Discord", text("discord", portal=PORTAL))
    application = application_of(token("discord_token")) or application_id or _UNKNOWN
    links = {"link": invite_link(application), "automod": invite_link(application, automod=True)}
    hint = [text("unknown", placeholder=_UNKNOWN)] if application == _UNKNOWN else []
    out.print(text("invite", **links), *hint, text("rule"), sep="\n", soft_wrap=True)

    manifest_file = config.with_name("slack-manifest.json")
    if not manifest_file.exists():
        written = json.dumps(manifest(SIGNATURES, chosen), ensure_ascii=False, indent=2)
        manifest_file.write_text(written + "\n", encoding="utf-8")
    _section("Slack", text("slack", apps=APPS, manifest=manifest_file))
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
