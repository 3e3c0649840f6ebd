"""Turn a reader's rows into records: messages that keep the rest of their row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ingo_filter.stages.segment import LONGEST_MESSAGE
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.table import Fields, heading_key, match_columns, normalise
from ingo_lexicon.formats.text import BadFile
from ingo_lexicon.formats.vocabulary import BOOLEANS
from ingo_lexicon.message import Message
from ingo_plugins.readers.dates import is_time_of_day, parse_time
from ingo_plugins.readers.source import Row, Source

# The keys of each field's usual headings, best first.
HEADINGS = {
    field: keys.split()
    for field, keys in {
        "text": "text message content body comment messagetext 本文 メッセージ 内容 テキスト contents messagecontent"
        " messagebody commenttext fulltext msg messages comments post tweet utterance sentence chat"
        " chatmessage chattext posttext postcontent tweettext"
        " メッセージ本文 メッセージ内容 投稿内容 投稿本文 発言内容 コメント内容 コメント本文 チャット内容 トーク内容"
        " 発言 投稿 コメント 書き込み 文章 チャット",
        "id": "id messageid msgid postid commentid tweetid メッセージid 投稿id コメントid",
        "user": "user userid username author authorid sender ユーザー 投稿者 senderid sendername authorname fromid from"
        " member speaker poster displayname nickname screenname name ユーザーid ユーザー名 ユーザ ユーザ名 投稿者id"
        " 投稿者名 発言者 発言者名 送信者 送信者名 作成者 アカウント メンバー 表示名 名前 氏名",
        "channel": "channel channelid channelname room チャンネル roomid roomname chatid conversation conversationid"
        " チャンネル名 チャンネルid チャネル ルーム ルーム名 部屋",
        "time": "time timestamp datetime createdat ts 日時 投稿日時 時刻 sentat postedat publishedat createdtime"
        " createdtimestamp timestampms 送信日時 作成日時 発言日時 タイムスタンプ 投稿時刻 送信時刻 投稿時間 時間",
        "date": "date 日付 投稿日 送信日 作成日 年月日",
        "label": "label ラベル",
        "user_name": "username displayname nickname authorname sendername ユーザー名 表示名 投稿者名 名前",
        "link": "link permalink jumpurl messageurl messagelink リンク",
    }.items()
}


class Layout(NamedTuple):
    """The heading of each field in a row, or None if it has no such column."""

    text: str
    id: str | None
    user: str | None
    channel: str | None
    time: str | None
    date: str | None
    label: str | None
    user_name: str | None
    link: str | None
    others: tuple[str, ...]  # the headings that give none of these but the label


class Record(NamedTuple):
    """A message from a file. Its first five fields are those of a `Message`."""

    text: str
    id: str  # by default, its line number
    user: str | None
    channel: str | None
    time: datetime | None
    row: Mapping[str, Any]  # every column, as the file has it
    layout: Layout

    @property
    def message(self) -> Message:
        return tuple.__new__(Message, self[:5])  # a third of the time that Message(...) takes

    @property
    def user_name(self) -> str | None:
        """The name that members see, if the file has one besides `user`."""
        return _as_text(self.row[self.layout.user_name]) or None if self.layout.user_name else None

    @property
    def link(self) -> str | None:
        """The message's web address. It never has another scheme."""
        link = self.row[self.layout.link] if self.layout.link else None
        return link if isinstance(link, str) and link.startswith(("https://", "http://")) else None

    @property
    def label(self) -> bool | None:
        """Whether the message is labelled as harmful; None if it has no label that says so or denies it."""
        label = _as_text(self.row[self.layout.label]) if self.layout.label else ""
        return BOOLEANS.get(normalise(label).removesuffix(".0"))

    @property
    def other_columns(self) -> dict[str, Any]:
        """The columns that gave no field, a time without a date among them."""
        undated = [key for key in (self.layout.date, self.layout.time) if key and not self.time]
        return {key: self.row[key] for key in (*undated, *self.layout.others)}


def match_fields(headings: Sequence[str], named: Mapping[str, str]) -> Fields:
    """The column of each field, `text` first, or none if there is no text. `named` overrules the usual headings."""
    chosen = {field: _find_column(headings, name) for field, name in named.items() if name}
    free = ["" if index in chosen.values() else heading for index, heading in enumerate(headings)]
    overruled = {*named, *["date"] * (named.get("time") == "")}
    fields = match_columns(free, {field: keys for field, keys in HEADINGS.items() if field not in overruled})
    fields |= {field: index for field, index in chosen.items() if index is not None}
    return {"text": fields["text"]} | fields if "text" in fields else {}


def no_column(field: str, headings: Iterable[str], named: Mapping[str, str]) -> str:
    """Say that a field's column is missing, and which columns there are."""
    found = ", ".join(repr(heading[:30]) for heading in list(headings)[:12])
    if name := named.get(field):
        return f"there is no column {name!r} for --{field}-column, only {found}"
    return f"there is no column `text` (or `message`, `content`, `本文`) among {found}: name it with --text-column"


def to_records(rows: Iterable[Row], source: Source, *, labelled: bool = False) -> Iterator[Record]:
    """Check each row's fields and parse its time. With `labelled`, a row without a label is an error."""
    named, order, zone = source.options.columns, source.options.dates, source.options.timezone
    find_layout = lru_cache(maxsize=256)(partial(_find_layout, named))
    unseen = {field for field, name in named.items() if name}
    headings, has_text, undated, new = None, False, 0, tuple.__new__
    for line, row in rows:
        try:
            if tuple(row) != headings:
                layout = find_layout(headings := tuple(row))
                text_key, id_key, user_key, channel_key, time_key, date_key = layout[:6]
                unseen = {field for field in unseen if getattr(layout, field) is None}
            text, id = row[text_key], row[id_key] if id_key else ""
            user, channel = row[user_key] if user_key else "", row[channel_key] if channel_key else ""
            if not (type(text) is type(id) is type(user) is type(channel) is str):
                text, id, user, channel = _message_text(text), _as_text(id), _as_text(user), _as_text(channel)
            if len(text) > LONGEST_MESSAGE:
                raise IngoError(f"the message has {len(text):,} characters, over the limit of {LONGEST_MESSAGE:,}")
            written = row[time_key] if time_key else None
            if date_key:
                written = f"{row[date_key] or ''} {written}" if is_time_of_day(written) else written or row[date_key]
            time = parse_time(written, order, zone) if written else None
            if time is None and written:
                undated += bool(_as_text(written).strip())
            id = id.strip() or f"{source.id_prefix}{line}"
            record = new(Record, (text, id, user.strip() or None, channel.strip() or None, time, row, layout))
            if labelled and record.label is None:
                value = row[layout.label] if layout.label else None
                found = "the message has no `label`" if value in (None, "") else f"{value!r:.40} is not a label"
                raise IngoError(f"{found}: use 1 for harmful and 0 for harmless")
        except IngoError as error:
            raise BadFile(source.part, error, line) from None
        has_text = has_text or bool(text)
        yield record
    if unseen and headings:
        raise BadFile(source.name, no_column(min(unseen), headings, named))
    if headings and not has_text:
        source.notes.append(f"The column {text_key!r} is empty; if another holds the messages, give --text-column.")
    if undated:
        source.notes.append(f"{undated:,} of the times have no full date, so those messages count as undated.")


def _find_column(headings: Sequence[str], name: str) -> int | None:
    keys = [heading_key(heading) for heading in headings]
    if name in headings:
        return headings.index(name)
    if name.isdecimal():
        return int(name) - 1 if 0 < int(name) <= len(headings) else None
    return keys.index(heading_key(name)) if heading_key(name) in filter(None, keys) else None


def _find_layout(named: Mapping[str, str], headings: tuple[str, ...]) -> Layout:
    fields = match_fields(headings, named)
    if not fields:
        raise IngoError(no_column("text", headings, named))
    used = {index for field, index in fields.items() if field != "label"}
    keys: list[Any] = [headings[fields[field]] if field in fields else None for field in HEADINGS]
    return Layout._make([*keys, tuple(heading for index, heading in enumerate(headings) if index not in used)])


def _message_text(value: object) -> str:
    if isinstance(value, list | dict):
        raise IngoError("`text` must be text or a number, not a list or an object")
    return _as_text(value)


def _as_text(value: object) -> str:
    """A field as text. An object, such as an author, is known by its id or name."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return _as_text(next(filter(None, map(value.get, ("id", "name", "username"))), None))
    return "" if value is None or value != value else str(value).removesuffix(".0")  # pandas writes NaN for nothing
