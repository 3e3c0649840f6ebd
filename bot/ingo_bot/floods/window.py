"""The last few minutes of a community's messages, by author and by wording."""

from collections import Counter, deque
from dataclasses import dataclass, field

from ingo_bot.events import Post
from ingo_bot.floods.signs import Sign
from ingo_bot.floods.similarity import Features, is_near_copy

# All set by hand.
WINDOW_SECONDS = 180
MOST_MESSAGES = 3_000
MOST_BY_AUTHOR, MOST_IN_CLUSTER = 12, 100  # that a new message is judged with
MOST_TOKENS_NEEDED = 3


@dataclass(slots=True, eq=False)
class Cluster:
    """Near-copies of one text, by any accounts."""

    entries: deque["Entry"] = field(default_factory=lambda: deque(maxlen=MOST_IN_CLUSTER))
    incident: str = ""
    raid: bool = False
    spares_members: bool = False  # strangers make up the raid, so a known member who repeats it is no part of it


@dataclass(slots=True, eq=False)
class Entry:
    post: Post
    time: float
    features: Features
    cluster: Cluster | None = None
    weight: float | None = None  # towards a raid; worked out when first needed
    incident: str = ""
    signs: tuple[Sign, ...] = ()  # that put it in the incident
    marks: frozenset[str] = frozenset()  # its `quotation_marks`; worked out with its weight
    invites_elsewhere: bool = False


class Window:
    def __init__(self) -> None:
        self._entries: deque[Entry] = deque()
        self._by_author: dict[str, list[Entry]] = {}
        self._latest_with: dict[str, Entry] = {}  # by token

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Entry) -> None:
        """Add a message, put it in a cluster with its near-copies, and drop what is too old."""
        entries, tokens = self._entries, entry.features.tokens
        while entries and (entry.time - entries[0].time > WINDOW_SECONDS or len(entries) >= MOST_MESSAGES):
            self._drop(entries.popleft())
        # In a long message, one or two tokens in common are chance, and comparing each such message takes time.
        fewest = 1 if entry.features.media else min(1 + len(tokens) // 8, MOST_TOKENS_NEEDED)
        candidates = [other for other, count in Counter(map(self._latest_with.get, tokens)).items() if count >= fewest]
        if copies := [other for other in candidates if other and is_near_copy(entry.features, other.features)]:
            _join(entry, sorted(copies, key=lambda other: (other.time, other.post.id)))
        entries.append(entry)
        self._latest_with.update(dict.fromkeys(tokens, entry))
        own = self._by_author.setdefault(entry.post.author.id, [])
        own.append(entry)
        del own[:-MOST_BY_AUTHOR]

    def by_author(self, user: str) -> list[Entry]:
        """Oldest first."""
        return self._by_author.get(user, [])

    def forget(self, user: str) -> None:
        for entry in [entry for entry in self._entries if entry.post.author.id == user]:
            self._entries.remove(entry)
            self._drop(entry)

    def _drop(self, entry: Entry) -> None:
        latest_with, user = self._latest_with, entry.post.author.id
        for token in entry.features.tokens:
            if latest_with.get(token) is entry:
                del latest_with[token]
        if entry in (own := self.by_author(user)):
            own.remove(entry)
            if not own:
                del self._by_author[user]
        if entry.cluster and entry in entry.cluster.entries:
            entry.cluster.entries.remove(entry)


def _join(entry: Entry, copies: list[Entry]) -> None:
    """Put a message, and those of its near-copies that are in no cluster, in the largest cluster of the others."""
    clusters = [other.cluster for other in copies if other.cluster]
    cluster = max(clusters, key=lambda cluster: len(cluster.entries), default=None) or Cluster()
    for other in (*copies, entry):
        if not other.cluster:
            other.cluster = cluster
            cluster.entries.append(other)
