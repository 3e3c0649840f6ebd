"""The text of a Discord message, as the API or DiscordChatExporter gives it."""

from collections.abc import Iterator

from ingo_plugins.extraction import Json, distinct, objects, strings_under

# Default, a thread's new title, a reply, and two kinds of command. The other types are Discord's own notices, some of
# which repeat a title or a blocked message.
WRITTEN_TYPES = frozenset({0, 4, 19, 20, 23})

_EXTRA_KEYS = (
    *("embeds", "components", "attachments", "sticker_items", "stickers"),
    *("message_snapshots", "forwardedMessage", "poll"),
)
_EMBED_TEXT = ("title", "description", "name", "value", "text")
_COMPONENT_TEXT = ("content", "label", "placeholder", "description")
_FILE_TEXT = ("filename", "fileName", "title", "description")  # the title keeps a name that is not ASCII


def extras(message: Json) -> tuple[str, ...]:
    """All that members see besides `content`: embeds, components, file names, stickers, forwards and the poll."""
    if not any(map(message.get, _EXTRA_KEYS)):
        return ()
    parts = list(_attached(message))
    snapshots = [snapshot.get("message") for snapshot in objects(message.get("message_snapshots"))]
    for forward in objects([*snapshots, message.get("forwardedMessage")]):
        parts += str(forward.get("content") or ""), *_attached(forward)
    parts.append("\n".join(strings_under(message.get("poll"), ("question", "text"))))
    return distinct(parts, message.get("content"))


def _attached(message: Json) -> Iterator[str]:
    for embed in objects(message.get("embeds")):
        yield "\n".join(strings_under({k: v for k, v in embed.items() if k != "inlineEmojis"}, _EMBED_TEXT))
    for component in objects(message.get("components")):
        yield "\n".join(strings_under(component, _COMPONENT_TEXT))
    yield from strings_under(message.get("attachments"), _FILE_TEXT)
    yield from strings_under(message.get("sticker_items") or message.get("stickers"), ("name",))
