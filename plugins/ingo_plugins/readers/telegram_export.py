"""The reader of Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator

from ingo_plugins.extraction import Json, distinct, strings_under
from ingo_plugins.readers.exports import DIRECT, NOTICES, export_files, full_text, has_export
from ingo_plugins.readers.json_documents import Outline, outline, read_export
from ingo_plugins.readers.source import Reader, Row, Source

_GROUPS = ("_group", "_supergroup", "_channel")  # how the types of the chats that are read end
_DIRECT = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")


def _is_export(found: Outline) -> bool:
    metadata = found.metadata
    if "messages" in metadata:
        return str(metadata.get("type")).endswith(_GROUPS + _DIRECT)
    return "chats" in metadata or ("about" in metadata and "Telegram" in str(metadata["about"]))


def _read(source: Source) -> Iterator[Row]:
    for file in export_files(source, _is_export):
        single, skipped = outline(file).metadata, None
        for line, chat, message in read_export(file):
            about = single if "messages" in single else chat
            if not str(about.get("type")).endswith(_GROUPS):
                source.skipped[DIRECT] += chat is not skipped
                skipped = chat
            elif message.get("type", "message") != "message":
                source.skipped[NOTICES] += 1
            elif text := full_text(source, own := _text(message.get("text")), distinct(_extras(message), own)):
                yield line, _row(about, message, text, among_chats=about is chat)


def _row(chat: Json, message: Json, text: str, *, among_chats: bool) -> Json:
    path = f"{chat.get('id')}/{message.get('id')}"
    has_link = chat["type"] != "private_group" and path.replace("/", "").isdecimal()
    return {
        "id": path if among_chats else message.get("id"),  # each chat numbers its own
        "time": message.get("date_unixtime") or message.get("date"),  # the latter is in the exporter's zone
        "channel": chat.get("name") or chat.get("id"),
        "user": message.get("from_id") or message.get("from"),
        "user_name": message.get("from"),
        "text": text,
        "link": f"https://t.me/c/{path}" if has_link else None,
    }


def _text(node: object) -> str:
    """Formatted text is a list of strings and of objects, one for each bold word or link."""
    if isinstance(node, list):
        return "".join(map(_text, node))
    if isinstance(node, dict):
        text = _text(node.get("text"))
        return f"[{text}]({node['href']})" if node.get("href") else text
    return "" if node is None else str(node)


def _extras(message: Json) -> Iterator[str]:
    yield "\n".join(strings_under(message.get("poll"), ("question", "text")))
    yield "\n".join(strings_under(message.get("inline_bot_buttons"), ("text",)))
    yield from (str(message.get(key) or "") for key in ("file_name", "title", "performer", "place_name"))


TELEGRAM = Reader("a Telegram export", lambda source: has_export(source, _is_export), _read)
