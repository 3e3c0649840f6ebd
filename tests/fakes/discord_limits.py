"""Discord's documented limits, and how its clients read an embed."""

import re

from fakes.loopback import Shown, expect, sized

_TOKEN = re.compile(r"\\([^0-9A-Za-z\s])|(\*\*__)|(__\*\*)|(.)", re.DOTALL)
_OURS = re.compile(r"<(?:@&?|#)\d+>|\[(?:\\.|[^\\\]])*\]\(https://discord\.com/channels/[\d/]+\)")
_ACTIVE = re.compile(r"[*_~`|<\[@]|://|:\w+:|discord\.gg/|^ *(?:#+|-#|[-+>]|\d+\.) ", re.MULTILINE)


def check_message(body):
    sized(body.get("content") or "", 0, 2000, "content")
    embeds, rows = body.get("embeds") or [], body.get("components") or []
    expect(embeds or body.get("content") or body.get("attachments"), "an empty message")
    allowed = body.get("allowed_mentions", {})
    expect(not (embeds or body.get("content")) or allowed.get("parse") == [], "any mention may ping")
    expect(all(len(allowed.get(kind, [])) <= 100 for kind in ("users", "roles")), "over 100 allowed mentions")
    expect(not embeds or re.fullmatch(r"(<@&?\d+> ?)*", body.get("content") or ""), "text beside the pings")
    expect(len(embeds) <= 10, "over 10 embeds")
    sized("".join(text for embed in embeds for text in _checked_strings(embed)), 0, 6000, "all embeds")
    expect(len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows), "over 5 rows of 5 buttons")
    buttons = [button for row in rows for button in row["components"]]
    for button in buttons:
        sized(button["label"], 1, 80, "a label")
        sized(button["custom_id"], 1, 100, "a custom_id")
    expect(len({button["custom_id"] for button in buttons}) == len(buttons), "a repeated custom_id")
    sized(str(body.get("nonce", "")), 0, 25, "the nonce")
    shown(body)


def check_command(command):
    expect(_checked_size(command, is_menu=command["type"] != 1) <= 8000, "a command of over 8,000 characters")
    expect(command["type"] == 1 or not (command.get("options") or command.get("description")), "a menu with options")


def check_choices(choices):
    expect(len(choices) <= 25, "over 25 choices")
    for choice in choices:
        sized(choice["name"], 1, 100, "a choice")
        sized(choice["value"], 1, 100, "a choice's value")


def check_automod(rule):
    sized(rule["name"], 1, 100, "a rule's name")
    for key, count, length in [("keyword_filter", 1000, 60), ("allow_list", 100, 60), ("regex_patterns", 10, 260)]:
        entries = rule["trigger_metadata"].get(key, [])
        expect(len(entries) <= count, f"over {count} in {key}")
        for entry in entries:
            sized(entry, 1, length, key)


def shown(message):
    lines = [message.get("content") or ""]
    for embed in message.get("embeds") or []:
        lines += [embed.get("author", {}).get("name", ""), _read(embed.get("title", ""))]
        lines += [_read(line.removeprefix("> ")) for line in embed.get("description", "").split("\n")]
        lines += [f"{_read(field['name'])}: {_read(field['value'], _OURS)}" for field in embed.get("fields", [])]
        lines.append(embed.get("footer", {}).get("text", ""))
    buttons = [button for row in message.get("components") or [] for button in row["components"]]
    labels = {button["label"]: button["custom_id"] for button in buttons}
    return Shown(
        "\n".join(filter(None, lines)),
        labels,
        message.get("id", ""),
        message.get("channel_id", ""),
        pings=_pings(message),
    )


def _pings(message):
    allowed = message.get("allowed_mentions") or {}
    mentioned = re.findall(r"<@(&?)(\d+)>", message.get("content") or "")
    return tuple(id for is_role, id in mentioned if id in map(str, allowed.get("roles" if is_role else "users", [])))


def _read(markdown, allowed=None):
    """The text that a client shows. Any markup but a marked hit and the `allowed` references is a fault."""
    bare = _TOKEN.sub(lambda m: m[4] or "\0", allowed.sub("\0", markdown) if allowed else markdown)
    expect(not _ACTIVE.search(bare), f"live markup in {markdown[:200]!r}")
    return _TOKEN.sub(lambda m: m[1] or m[4] or ("⟦" if m[2] else "⟧"), markdown)


def _checked_strings(embed):
    fields = embed.get("fields", [])
    expect(len(fields) <= 25, "over 25 fields")
    limits = [(embed.get("title", ""), 0, 256), (embed.get("description", ""), 0, 4096)]
    limits += [(embed.get("footer", {}).get("text", ""), 0, 2048), (embed.get("author", {}).get("name", ""), 0, 256)]
    limits += [(field[key].strip(), 1, most) for field in fields for key, most in [("name", 256), ("value", 1024)]]
    for text, least, most in limits:
        sized(text, least, most, f"an embed's part of at most {most}")
    expect(any(text for text, _, _ in limits), "an empty embed")
    return [text for text, _, _ in limits]


def _choice_size(choice):
    return len(choice["value"]) + max(map(len, [choice["name"], *choice.get("name_localizations", {}).values()]))


def _checked_size(node, *, is_menu=False):
    names = [node["name"], *node.get("name_localizations", {}).values()]
    descriptions = [node.get("description", ""), *node.get("description_localizations", {}).values()]
    for name in names:
        sized(name, 1, 32, "a name")
        expect(is_menu or (re.fullmatch(r"[-\w]+", name) and name == name.lower()), f"the name {name}")
    for description in descriptions:
        sized(description, 0 if is_menu else 1, 100, "a description")
    options, choices = node.get("options", []), node.get("choices", [])
    check_choices(choices)
    expect(len({option["name"] for option in options}) == len(options) <= 25, "repeated options, or over 25")
    required = [option.get("required", False) for option in options]
    expect(required == sorted(required, reverse=True), "a required option after an optional one")
    own = max(map(len, names)) + max(map(len, descriptions)) + sum(map(_choice_size, choices))
    return own + sum(map(_checked_size, options))
