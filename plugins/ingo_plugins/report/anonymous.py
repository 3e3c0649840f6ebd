"""Take the authors out of a report."""

import re
from collections import Counter
from dataclasses import replace

from ingo_bot.domain.masking import MASK
from ingo_learning.results import Suggestion
from ingo_plugins.report.contents import Flag, Line, Report

LONGEST_NAME = 80  # Slack's limit; Discord's is 32
_MENTION = re.compile(r"(?<=<@)[^<>\s][^<>]{0,100}(?=>)|(?<![A-Za-z0-9]@)(?<=@)(?!(?:everyone|here|channel)\b)[^\s@]")
_HANDLE = re.compile(r"[A-Za-z0-9_.-]+|\w*")
_NAMED_AFTER_MEMBERS = ("mpdm-", "Direct Message with ")  # channels of Slack and of Discord


def without_authors(report: Report) -> Report:
    """The report with no authors, no links that lead to them, and their mentions and private chats' names masked."""
    names = {*report.messages_by_author, *report.names, *report.names.values()}
    private = [
        channel
        for channel in dict.fromkeys(flag.channel for flag in report.flags)
        if channel in names or channel.startswith(_NAMED_AFTER_MEMBERS)
    ]
    channels = {channel: f"{MASK * 3} {number}" for number, channel in enumerate(private, 1)}

    def line(line: Line) -> Line:
        return Line(mask_mentions(line.text, names), "", line.time)

    def flag(flag: Flag) -> Flag:
        shown = line(flag.line)
        # A clue may be a word of a mention.
        evidence = flag.evidence if shown.text == flag.line.text else [e._replace(clues=()) for e in flag.evidence]
        before, after = list(map(line, flag.before)), list(map(line, flag.after))
        channel = channels.get(flag.channel, flag.channel)
        id = flag.id.replace(flag.channel, channel)  # an export's ids may begin with the channel
        edits = [mask_mentions(text, names) for text in flag.edits]
        return replace(
            flag,
            line=shown,
            edits=edits,
            id=id,
            channel=channel,
            evidence=evidence,
            link="",
            before=before,
            after=after,
        )

    def suggestion(found: Suggestion) -> Suggestion:
        return replace(found, examples=tuple(replace(e, text=mask_mentions(e.text, names)) for e in found.examples))

    return replace(
        report,
        anonymous=True,
        names={},
        messages_by_author=Counter(),
        messages_by_channel=Counter({channels.get(name, name): n for name, n in report.messages_by_channel.items()}),
        flags=list(map(flag, report.flags)),
        candidates=[each._replace(suggestion=suggestion(each.suggestion)) for each in report.candidates],
    )


def mask_mentions(text: str, names: set[str]) -> str:
    """Mask each `<@id>` and `@name`, keeping the length. One of `names` may hold spaces or run into the text."""
    if "@" not in text:
        return text
    characters = list(text)
    for mention in _MENTION.finditer(text):
        start, rest = mention.start(), text[mention.start() : mention.start() + LONGEST_NAME]
        known = next((size for size in range(len(rest), 0, -1) if rest[:size] in names), 0)
        handle = _HANDLE.findall(rest)[0]
        size = max(len(mention[0]), known, len(handle) if handle.isascii() or not known else 0)
        characters[start : start + size] = MASK * size
    return "".join(characters)
