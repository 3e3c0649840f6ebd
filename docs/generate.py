"""Write the reference pages from the code: python docs/generate.py"""

import inspect
import json
from pathlib import Path

from typer.main import get_command

from ingo_bot.commands import COMMANDS
from ingo_bot.settings import Settings
from ingo_cli.app import build_app

NOTICE = "<!-- Written by docs/generate.py. Change the code, and run it again. -->"
WORDS = {
    "en": {
        "title": "Bot commands",
        "lead": "The same on Discord, on Slack and in `ingo chat`. On Slack and in the terminal, give options in order "
        "or as `name:value`. The [moderator's guide](moderating.md) shows them in use.",
        "columns": ("Option", "Meaning", "Choices"),
        "anyone": "Open to everyone.",
        "admin": "Admins only.",
    },
    "ja": {
        "title": "ボットのコマンド",
        "lead": "Discord、Slack、`ingo chat` で共通です。"
        "Slack と端末では、オプションを順に並べるか `name:value` と書きます。"
        "使い方は[モデレーター向けガイド](moderating.ja.md)にあります。",
        "columns": ("オプション", "意味", "選択肢"),
        "anyone": "誰でも使えます。",
        "admin": "管理者だけが使えます。",
    },
}


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return (
        "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines) if rows else ""
    )


def bot_commands(language):
    words = WORDS[language]
    yield from (f"# {words['title']}", words["lead"])
    for command in COMMANDS.values():
        signature = command.signature
        yield from (f"## {command.name}", f"`{command.usage}`", signature.help[language], words.get(command.access))
        rows = [(f"`{o.name}`", o.help[language], ", ".join(o.choices)) for o in signature.options]
        yield table(words["columns"], rows)


def command_line():
    yield "# Command line"
    yield "Data goes to standard output; progress, logs and errors go to standard error. An error exits non-zero."
    for name, command in get_command(build_app()).commands.items():
        yield from (f"## ingo {name}", inspect.cleandoc(command.help))
        context = command.make_context(name, [], resilient_parsing=True)
        records = (parameter.get_help_record(context) for parameter in command.params)
        yield table(("Argument", "Meaning"), [(f"`{spelling}`", " ".join(help.split())) for spelling, help in records])


def configuration():
    yield "# Configuration"
    yield (
        "Settings come from `ingo.toml` in the working folder, or the file that `--config` or `INGO_CONFIG` names. "
        "An environment variable, `INGO_` and the name in capitals, overrides the file. "
        "Keep tokens in the environment. `ingo init` writes a first file. "
        "Each community is set up with [bot commands](commands.md)."
    )
    rows = [
        (
            f"`{name}`",
            "" if field.default_factory or field.default is None else f"`{json.dumps(field.default)}`",
            field.description,
        )
        for name, field in Settings.model_fields.items()
    ]
    yield table(("Setting", "Default", "Meaning"), rows)


def pages():
    parts = {
        "commands.md": bot_commands("en"),
        "commands.ja.md": bot_commands("ja"),
        "cli.md": command_line(),
        "configuration.md": configuration(),
    }
    return {name: "\n\n".join(filter(None, [NOTICE, *paragraphs])) + "\n" for name, paragraphs in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
