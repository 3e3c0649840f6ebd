"""The reader of Slack's workspace exports, zipped or unpacked."""

import re
import unicodedata
from collections.abc import Iterator
from posixpath import basename, join, split

from ingo_plugins.extraction import Json, objects
from ingo_plugins.extraction.slack import WRITTEN_SUBTYPES, extras, plain
from ingo_plugins.readers.exports import DIRECT, NOTICES, full_text
from ingo_plugins.readers.json_documents import read_objects
from ingo_plugins.readers.source import Reader, Row, Source

# Only the folders that these list are read. Direct messages are listed in dms.json and mpims.json.
_CHANNEL_LISTS = ("channels.json", "groups.json")
_USER_LISTS = ("users.json", "org_users.json")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_DIRECT_FOLDER = re.compile(r"D[A-Z0-9]+$|mpdm-")
_LINK_PATH = re.compile(r"[A-Z0-9]+/p\d+(\?thread_ts=[\d.]+)?")
NAMED_FOLDERS = 5  # in the summary, of those that no list names


def _is_export(source: Source) -> bool:
    return bool(source.archive and any(basename(name) in _CHANNEL_LISTS for name in source.archive.names))


def _read(source: Source) -> Iterator[Row]:
    assert source.archive
    channels, unlisted = dict(_channels(source)), set()
    users = {str(user.get("id")): _name(user, user.get("profile")) for _, user in _listed(source, _USER_LISTS)}
    for name in source.archive.names:
        folder, file = split(name)
        if _DAY.fullmatch(file) and (channel := channels.get(_folder_key(folder))):
            yield from _day_rows(source, name, channel, users)
        elif _DAY.fullmatch(file):
            unlisted.add(folder)
    others = sorted(basename(folder) for folder in unlisted if not _DIRECT_FOLDER.match(basename(folder)))
    source.skipped[DIRECT] += len(unlisted) - len(others)
    names = ", ".join(others[:NAMED_FOLDERS]) + ", …" * (len(others) > NAMED_FOLDERS)
    source.skipped[f"folders that channels.json and groups.json do not list ({names})"] += len(others)


def _day_rows(source: Source, file: str, channel: Json, users: dict[str, object]) -> Iterator[Row]:
    for line, post in _objects(source, file):
        if (str(post.get("subtype") or "") or None) not in WRITTEN_SUBTYPES:
            source.skipped[NOTICES] += 1
        elif text := full_text(source, plain(str(post.get("text") or "")), extras(post)):
            time, user = post.get("ts"), post.get("user") or post.get("bot_id")
            path = f"{channel.get('id')}/p{str(time).replace('.', '')}"
            path += f"?thread_ts={post['thread_ts']}" if "thread_ts" in post else ""
            row = {
                "id": f"{channel['name']}/{time}",
                "time": time,
                "channel": channel["name"],
                "user": user,
                "user_name": users.get(str(user)) or _author_name(post),
                "text": text,
                # An export does not name its workspace, to which slack.com redirects.
                "link": f"https://slack.com/archives/{path}" if _LINK_PATH.fullmatch(path) else None,
            }
            yield line, row


def _channels(source: Source) -> Iterator[tuple[str, Json]]:
    """Each channel under the keys that its folder may have."""
    for workspace, channel in _listed(source, _CHANNEL_LISTS):
        name = channel["name"] = str(channel.get("name"))
        if not (channel.get("is_im") or channel.get("is_mpim") or name.startswith("mpdm-")):
            # Slack's zip does not mark its names as UTF-8, so many programs unpack them as code page 437.
            for folder in (name, name.encode().decode("cp437"), str(channel.get("id"))):
                yield _folder_key(join(workspace, folder)), channel


def _folder_key(folder: str) -> str:
    """Slack writes a folder's katakana in half width, and macOS splits が into two characters."""
    return unicodedata.normalize("NFKC", folder)


def _name(user: Json, profile: object) -> object:
    fields = [user, *objects(profile)][::-1]
    names = (each.get(key) for key in ("display_name", "real_name", "username", "name") for each in fields)
    return next(filter(None, names), None)


def _author_name(post: Json) -> object:
    """The name of a bot, or of a member of another workspace."""
    profile = post.get("user_profile") or post.get("bot_profile")
    return _name(post, profile) if profile else post.get("username")


def _listed(source: Source, lists: tuple[str, ...]) -> Iterator[tuple[str, Json]]:
    """The entries of the files with these names, each with the folder of its workspace."""
    assert source.archive
    for name in source.archive.names:
        workspace, file = split(name)
        if file in lists:
            yield from ((workspace, entry) for _, entry in _objects(source, name))


def _objects(source: Source, name: str) -> Iterator[tuple[int, Json]]:
    assert source.archive
    with source.archive.open(name) as file:
        source.part = file.name
        yield from read_objects(file)


SLACK = Reader("a Slack export", _is_export, _read)
