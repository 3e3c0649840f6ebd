"""What the readers of chat services' exports share."""

from collections.abc import Callable, Iterable, Iterator

from ingo_lexicon.formats.text import TextFile
from ingo_plugins.readers.json_documents import Outline, outline
from ingo_plugins.readers.source import Source

DIRECT = "conversations of direct messages, which ingo never reads"
NOTICES = "system notices"
NO_TEXT = "messages with no text"


def has_export(source: Source, is_export: Callable[[Outline], bool]) -> bool:
    """Whether the file, or any file of the folder or zip, is in a format."""
    return any(is_export(outline(file)) for file in source.files())


def export_files(source: Source, is_export: Callable[[Outline], bool]) -> Iterator[TextFile]:
    """The files that are in a format. The others are counted as skipped."""
    for file in source.files():
        if is_export(outline(file)):
            yield file
        else:
            source.skipped["JSON files in another format"] += 1


def full_text(source: Source, text: object, extras: Iterable[str]) -> str:
    """A message's text and extras as the bot judges them, one to a line. If there is none, that is counted."""
    joined = "\n".join(filter(None, (str(text or ""), *extras)))
    if not joined:
        source.skipped[NO_TEXT] += 1
    return joined
