"""Slack's documented limits, and how its clients read blocks."""

import json
import re

from fakes.loopback import Invalid, Shown, expect, sized


def check_message(body):
    sized(body.get("text", ""), 1, 4000, "the fallback text")
    expect(not re.search(r"[<>]|&(?!amp;|lt;|gt;)", body["text"]), "unescaped fallback text")
    blocks = body.get("blocks", [])
    expect(len(blocks) <= 50, "over 50 blocks")
    sized(json.dumps(blocks, ensure_ascii=False), 0, 13_000, "all blocks")  # undocumented; msg_blocks_too_long
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    expect(len(set(ids)) == len(ids) and all(len(id) <= 255 for id in ids), "a repeated or long block_id")
    for buttons in (block["elements"] for block in blocks if block["type"] == "actions"):
        expect(
            1 <= len({button["action_id"] for button in buttons}) == len(buttons) <= 25, "repeated buttons, or over 25"
        )
        for button in buttons:
            sized(button["text"]["text"], 1, 75, "a label")
            sized(button["action_id"], 1, 255, "an action_id")
            expect(button.get("style", "primary") in ("primary", "danger"), "an unknown style")
    shown(body)


def check_view(view):
    sized(view["title"]["text"], 1, 24, "a view's title")
    sized(view["submit"]["text"], 1, 24, "a view's button")
    sized(view["private_metadata"], 0, 3000, "private_metadata")
    for block in view["blocks"]:
        sized(block["label"]["text"], 1, 2000, "an input's label")


def check_manifest(manifest):
    shortcuts, commands = (manifest["features"][key] for key in ("shortcuts", "slash_commands"))
    expect(len(shortcuts) <= 5, "over 5 message shortcuts")
    for shortcut in shortcuts:
        sized(shortcut["name"], 1, 24, "a shortcut's name")
        sized(shortcut["description"], 1, 150, "a shortcut's description")
        sized(shortcut["callback_id"], 1, 255, "a callback_id")
    for command in commands:
        expect(re.fullmatch(r"/[-\w]{1,31}", command["command"]), "a command's name")
        sized(command["description"], 1, 2000, "a command's description")


def shown(message):
    blocks = message.get("blocks") or []
    sections = [section for block in blocks if block["type"] == "rich_text" for section in block["elements"]]
    expect(all(block["type"] in ("rich_text", "actions", "divider") for block in blocks), "a block that may format")
    expect(all(section["elements"] for section in sections), "an empty section")
    text = "\n".join("".join(map(_read, section["elements"])) for section in sections)
    buttons = [button for block in blocks if block["type"] == "actions" for button in block["elements"]]
    labels = {button["text"]["text"]: button["action_id"] for button in buttons}
    elements = [element for section in sections for element in section["elements"]]
    pings = tuple(e[f"{e['type']}_id"] for e in elements if e["type"] in ("user", "usergroup"))
    return Shown(text or message["text"], labels, message.get("ts", ""), message.get("channel", ""), pings=pings)


def _read(element):
    match element["type"]:
        case "text":
            sized(element["text"], 1, 3100, "a text element")
            return f"⟦{element['text']}⟧" if element.get("style", {}).get("code") else element["text"]
        case "link":
            expect(element["url"].startswith("http://127.0.0.1:"), "a link out of the workspace")
            return f"[{element['text']}]({element['url']})"
        case "channel":
            return f"<#{element['channel_id']}>"
        case "emoji" | "user" | "usergroup":
            return ""
    raise Invalid(f"a {element['type']} element, which may ping everyone")
