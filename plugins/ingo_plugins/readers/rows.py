"""From a reader's rows to messages."""

from collections.abc import Mapping
from typing import Any

from ingo_filter.stages.segment import LONGEST_MESSAGE
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.table import normalise
from ingo_lexicon.message import Message
from ingo_plugins.readers.dates import DateOrder, parse_time

COLUMNS = {
    "text": ("text", "message", "content", "body", "comment", "messagetext", "本文", "メッセージ", "内容", "テキスト"),
    "id": ("id", "messageid"),
    "user": ("user", "userid", "username", "author", "authorid", "sender", "ユーザー", "投稿者"),
    "channel": ("channel", "channelid", "channelname", "room", "チャンネル"),
    "time": ("time", "timestamp", "datetime", "createdat", "ts", "日時", "投稿日時", "時刻"),
    "date": ("date", "日付"),
    "label": ("label", "ラベル"),
}
_LABELS = dict.fromkeys(("1", "true", "yes"), True) | dict.fromkeys(("0", "false", "no"), False)


def to_message(line: int, row: Mapping[str, Any], order: DateOrder | None) -> Message:
    """Check a row's fields and parse its time. The id defaults to the line number."""
    if "text" not in row:
        raise IngoError("the record has no `text`")
    text, id, user, channel = row["text"], row.get("id"), row.get("user"), row.get("channel")
    if type(text) is not str:
        text = _scalar("text", text)
    if len(text) > LONGEST_MESSAGE:
        raise IngoError(f"the message has {len(text):,} characters, over the limit of {LONGEST_MESSAGE:,}")
    time = _with_date(row["date"], row.get("time")) if "date" in row else row.get("time")
    fields = (
        text,
        (id.strip() if type(id) is str else _scalar("id", id)) or str(line),
        (user.strip() if type(user) is str else _scalar("user", user)) or None,
        (channel.strip() if type(channel) is str else _scalar("channel", channel)) or None,
        None if time is None else parse_time(time, order),
    )
    return tuple.__new__(Message, fields)  # a third of the time that Message(...) takes


def to_labelled(line: int, row: Mapping[str, Any], order: DateOrder | None) -> tuple[Message, bool]:
    message, label = to_maybe_labelled(line, row, order)
    if label is None:
        found = (
            "the message has no `label`" if row.get("label") in (None, "") else f"{row['label']!r:.40} is not a label"
        )
        raise IngoError(f"{found}: use 1 for harmful and 0 for harmless")
    return message, label


def to_maybe_labelled(line: int, row: Mapping[str, Any], order: DateOrder | None) -> tuple[Message, bool | None]:
    label = _LABELS.get(normalise(str(row["label"])).removesuffix(".0")) if "label" in row else None
    return to_message(line, row, order), label


def _with_date(date: object, time: object) -> object:
    """A sheet may have one column for the day and another for the time of day."""
    return f"{date} {time}" if ":" in str(time).strip()[:5] else time or date


def _scalar(field: str, value: object) -> str:
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return ""
    if isinstance(value, (list, dict)):
        raise IngoError(f"`{field}` must be text or a number, not a list or an object")
    return str(value).removesuffix(".0")
