"""Messages in; those that make up a flood or a raid out, grouped into incidents."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from ingo_bot.events import Post
from ingo_bot.floods.baseline import Baseline, Standing
from ingo_bot.floods.content import Substance, invites_in, is_bot_command, is_wall, quotation_marks, substance_of
from ingo_bot.floods.signs import Hit, Sign
from ingo_bot.floods.similarity import COMPARED_CHARACTERS, features_of, is_near_copy
from ingo_bot.floods.window import Cluster, Entry, Window

# Chosen on the training rows of ja-slack and en-chat and on planted floods (bench/floods.py). Seconds are those of
# a calm channel, and shrink in a busy one.
BURST_MESSAGES, BURST_SECONDS = 5, 5
REPEATS = {Substance.LONG: (4, 60), Substance.SHORT: (5, 30), Substance.STOCK: (5, 15)}  # messages, seconds
CROSSPOST_CHANNELS, CROSSPOST_SECONDS = 3, 60
MENTIONS, MENTION_SECONDS = 15, 60
# Set by hand: what one account adds towards a raid. In a calm channel, RAID_WEIGHT takes 4 new accounts, 6 unknown
# ones, 7 established members or 25 regulars.
RAID_WEIGHT = 100
WEIGHTS = {Standing.NEW: 25, Standing.UNKNOWN: 17, Standing.ESTABLISHED: 15, Standing.REGULAR: 4}
QUOTING_SHARE = 0.2  # set by hand: a quotation mark that more of a raid's accounts use is part of its own text
SAME_ATTACK_SECONDS = 60  # set by hand: new accounts that flood this soon after one another share an incident


class FloodDetector:
    """One community's. It goes by the messages' own times, and holds only the last few minutes of them."""

    def __init__(self) -> None:
        self.window, self.baseline = Window(), Baseline()
        self._new_accounts = ("", 0.0)  # the latest incident of new accounts, and when it last grew

    def observe(self, post: Post, own_invites: Collection[str] = ()) -> list[Hit]:
        """Judge a new or edited message, and return those that an incident gains by it, oldest first.

        `own_invites` are those of its `invites_in` that lead to this community.
        """
        entry = Entry(_trimmed(post), post.time.timestamp(), features_of(post))
        if not post.edited:
            self.window.add(entry)
        own = self.window.by_author(post.author.id)
        if post.edited and any(other.incident and other.post.id == post.id for other in own):
            return []
        found = dict(self._signs(post, entry, own, own_invites))
        if not found and entry.cluster:  # one more copy of what its author was caught with
            found = {sign: [entry] for other in _copies(entry, own) for sign in other.signs}
        if found:
            return self._report(entry, own, found)
        if not post.edited:
            self.baseline.add(post.author.id, post.channel, entry.time)
        return []

    def forget(self, user: str) -> None:
        self.window.forget(user)
        self.baseline.forget(user)

    def _signs(
        self, post: Post, entry: Entry, own: list[Entry], own_invites: Collection[str]
    ) -> Iterator[tuple[Sign, list[Entry]]]:
        """Each sign that a message shows, with the messages that make it up."""
        if post.mentions and not post.edited:
            pinging = [other for other in _within(own, entry, MENTION_SECONDS) if other.post.mentions]
            # Replying to many people one by one is talk.
            if post.mentions + sum(other.post.mentions - 1 for other in pinging[:-1]) >= MENTIONS:
                yield Sign.MENTIONS, pinging
        if post.author.automated:  # feeds and other bots repeat themselves by design
            return
        if is_wall(post.text):
            yield Sign.WALL, [entry]
        if (invites := invites_in(post)) and any(invite not in own_invites for invite in invites):
            inviting = [other for other in own if other.post.id != post.id and other.invites_elsewhere]
            entry.invites_elsewhere = True
            # A known member may well pass one on to a friend.
            if inviting or self._is_stranger(entry) or "@everyone" in post.text or "@here" in post.text:
                yield Sign.INVITE, [*inviting, entry]
        if len(own) >= CROSSPOST_CHANNELS and not post.edited:
            yield from self._repetition(entry, own)
        if entry.cluster and (raiding := self._raid(entry, entry.cluster)):
            yield Sign.RAID, raiding

    def _repetition(self, entry: Entry, own: list[Entry]) -> Iterator[tuple[Sign, list[Entry]]]:
        busyness = self.baseline.busyness(entry.post.channel)
        if len(own) >= BURST_MESSAGES and len(burst := _within(own, entry, BURST_SECONDS / busyness)) >= BURST_MESSAGES:
            yield Sign.BURST, burst
        copies = _copies(entry, own)
        if len(copies) < CROSSPOST_CHANNELS or is_bot_command(entry.features):
            return
        substance = substance_of(entry.features)
        channels = {other.post.channel for other in _within(copies, entry, CROSSPOST_SECONDS)}
        # A regular may ask a question in three channels, or put it four ways.
        allowance = (
            substance is Substance.LONG and not entry.features.media and self._standing(entry) is Standing.REGULAR
        )
        repeats, seconds = REPEATS[substance]
        if len(channels) >= CROSSPOST_CHANNELS + allowance and substance is Substance.LONG:
            yield Sign.CROSSPOST, copies
        elif len(_within(copies, entry, seconds / busyness)) >= repeats + allowance:
            yield Sign.REPEAT, copies

    def _raid(self, entry: Entry, cluster: Cluster) -> list[Entry]:
        """The messages of a cluster that make up a raid, once it weighs enough."""
        if not self._weight(entry):
            return []
        weighty = list(filter(self._weight, cluster.entries))
        accounts = {other.post.author.id: other for other in weighty}.values()
        if not cluster.raid:
            if sum(map(self._weight, accounts)) < RAID_WEIGHT * self.baseline.busyness(entry.post.channel):
                return []
            cluster.raid, cluster.spares_members = True, 2 * sum(map(self._is_stranger, accounts)) > len(accounts)
        # Whoever adds a mark that the raiders do not use is quoting them, to ask or to warn.
        uses = Counter(mark for other in accounts for mark in other.marks)
        usual = {mark for mark, count in uses.items() if count > max(1, QUOTING_SHARE * len(accounts))}
        unquoted = (other for other in weighty if not other.incident and other.marks <= usual)
        return [other for other in unquoted if self._is_stranger(other) or not cluster.spares_members]

    def _weight(self, entry: Entry) -> float:
        """A stock phrase weighs nothing, and other short text only from a new account."""
        if entry.weight is None:
            standing, substance = self._standing(entry), substance_of(entry.features)
            counts = substance is Substance.LONG or (substance is Substance.SHORT and standing is Standing.NEW)
            entry.marks = quotation_marks(entry.post.text)
            entry.weight = WEIGHTS[standing] if counts and not entry.post.author.automated else 0
        return entry.weight

    def _standing(self, entry: Entry) -> Standing:
        return self.baseline.standing(entry.post.author, entry.time)

    def _is_stranger(self, entry: Entry) -> bool:
        return self._standing(entry) < Standing.ESTABLISHED

    def _report(self, entry: Entry, own: list[Entry], found: dict[Sign, list[Entry]]) -> list[Hit]:
        """Put the messages in the incident of their text, their account or other new accounts, or else in a new one."""
        involved = [other for entries in found.values() for other in entries]
        fresh = sorted((other for other in dict.fromkeys(involved) if not other.incident), key=lambda e: e.time)
        is_new, (latest, grown) = self._standing(entry) is Standing.NEW, self._new_accounts
        incident = (
            (entry.cluster.incident if entry.cluster else "")
            or next((other.incident for other in (*reversed(own), *involved) if other.incident), "")
            or (latest if is_new and entry.time - grown <= SAME_ATTACK_SECONDS else "")
            or f"{fresh[0].post.channel}/{fresh[0].post.id}"
        )
        for other in fresh:
            other.incident, other.signs = incident, tuple(sign for sign, entries in found.items() if other in entries)
        if entry.cluster:
            entry.cluster.incident = incident
        if is_new:
            self._new_accounts = (incident, entry.time)
        return [Hit(other.post, incident, other.signs, self._is_sure(other)) for other in fresh]

    def _is_sure(self, entry: Entry) -> bool:
        if set(entry.signs) - {Sign.RAID, Sign.INVITE, Sign.BURST}:
            return True
        if entry.signs == (Sign.BURST,):  # someone in trouble types a word a line too
            return False
        if Sign.RAID in entry.signs:  # a known member may copy a text for fun
            return self._is_stranger(entry)
        return not quotation_marks(entry.post.text)


def _within(entries: list[Entry], entry: Entry, seconds: float) -> list[Entry]:
    return [other for other in entries if abs(entry.time - other.time) <= seconds]


def _copies(entry: Entry, entries: list[Entry]) -> list[Entry]:
    """Those that are near-copies of it, or of one of its near-copies."""
    if not entry.cluster:
        return []
    return [e for e in entries if e.cluster is entry.cluster or is_near_copy(entry.features, e.features)]


def _trimmed(post: Post) -> Post:
    if len(post.text) <= COMPARED_CHARACTERS and not post.extras:
        return post
    extras = (" ".join(post.extras)[:COMPARED_CHARACTERS],) if post.extras else ()
    return replace(post, text=post.text[:COMPARED_CHARACTERS], extras=extras)
