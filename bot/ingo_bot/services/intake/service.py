"""What happens to each message, edit, deletion and report."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from ingo_bot.clock import DAY, MINUTE
from ingo_bot.domain.case import PRIVACY
from ingo_bot.errors import Refusal, log_failure
from ingo_bot.events import Member, Post
from ingo_bot.recent import Recent
from ingo_bot.services.cases.workflow import Draft
from ingo_bot.services.community import Community
from ingo_bot.services.intake.floods import FloodService
from ingo_bot.services.intake.rescorer import Rescorer
from ingo_bot.services.intake.screening import draft_report, requests_for, screen_message, screen_name
from ingo_bot.services.intake.window import Windows
from ingo_bot.services.intake.writer import Deletion, IntakeWriter
from ingo_filter import Verdict
from ingo_filter.filter import Request

# All set by hand.
REMEMBERED = 50_000  # messages, display names and reporters
MOST_REPORTS, REPORT_SECONDS = 10, 10 * MINUTE  # that one member may send

_DELETED = 0


class IntakeService:
    def __init__(self, writer: IntakeWriter, counts: Counter[str]) -> None:
        self.writer, self.windows, self.floods, self.rescorer = writer, Windows(), FloodService(), Rescorer()
        self._counts = counts
        self._seen: Recent[int, int] = Recent(REMEMBERED)  # a hash of each message's content, or _DELETED
        self._rescoring: dict[int, asyncio.Event] = {}  # by message: set once its latest version has its verdict
        self._names: Recent[int, None] = Recent(REMEMBERED)
        self._reports: Recent[tuple[str, str], list[float]] = Recent(REMEMBERED)

    async def receive(self, community: Community, post: Post) -> None:
        """Check a new or edited message, collect it if that is on, and store its cases."""
        if community.config.is_moderator(post.author) and not post.author.automated:
            community.moderators_seen.add(post.author.id)
        if community.paused or community.config.ignores(post) or self._is_repeat(post):
            return
        self._counts["messages"] += 1
        try:
            drafts = await self._screen(community, _encodable(post))
        except Exception as error:
            self.writer.missed[community.id] += 1
            log_failure("Checking a message", error)
            return
        if drafts:
            await self.writer.file(community, *drafts)

    async def report(self, community: Community, post: Post, reporter: Member) -> None:
        if post.community != community.id:
            raise Refusal("no_case")
        key, now = (community.id, reporter.id), community.now()
        recent = [time for time in self._reports.get(key, ()) if time > now - REPORT_SECONDS]
        if len(recent) >= MOST_REPORTS and not community.config.is_moderator(reporter):
            raise Refusal("too_many_reports")
        self._reports.put(key, [*recent, now])
        post = _encodable(post)
        requests = requests_for(post)
        verdicts = await self.rescorer.rescore(community, requests, community.overlay.filter.quick.check_many(requests))
        await self.writer.file(community, draft_report(community, post, verdicts, reporter.id))

    def deleted(self, community: Community, channel: str, ids: Collection[str]) -> None:
        for id in ids:
            self._seen.put(hash((community.id, channel, id)), _DELETED)
        self.windows.delete(community.id, channel, frozenset(ids))
        self.writer.delete(community, Deletion(channel, frozenset(ids)))

    def forget(self, community: str, user: str | None = None) -> None:
        """Drop from memory what a member wrote or, given None, all that is the community's."""
        self.windows.forget(community, user)
        self.floods.forget(community, user)
        if user is None:
            self.writer.discard(community)

    async def flush(self) -> None:
        """Store all that has been received, or raise StoreError."""
        for rescored in list(self._rescoring.values()):
            await rescored.wait()
        await self.writer.flush()

    async def _screen(self, community: Community, post: Post) -> list[Draft]:
        lines = self.windows.before(post)
        requests = requests_for(post, lines)
        verdicts = community.overlay.filter.quick.check_many(requests)
        draft = screen_message(community, post, lines, verdicts)
        name = screen_name(community, post) if self._is_new_name(community, post) else None
        self.windows.add(post, flagged=bool(draft and draft.flagged))
        if community.collects and _may_collect(community, post):
            community.names.put(post.author.id, post.author.name)
            # A pasted key or address would come back unmasked as an example.
            exposes = any(e.category == PRIVACY for e in verdicts[0].evidence)
            self.writer.collect(community, replace(post, text="") if exposes else post)
        if any(verdict.needs_encoder for verdict in verdicts) or (post.edited and _key(post) in self._rescoring):
            draft = screen_message(community, post, lines, await self._rescore(community, post, requests, verdicts))
        return [*await self.floods.screen(community, post, draft), *([name] if name else [])]

    async def _rescore(
        self, community: Community, post: Post, requests: Sequence[Request], quick: Sequence[Verdict]
    ) -> list[Verdict]:
        """The final verdicts, and only after those of the message's earlier version, so that an edit finds its case."""
        key, rescored = _key(post), asyncio.Event()
        earlier, self._rescoring[key] = self._rescoring.get(key), rescored
        try:
            verdicts = await self.rescorer.rescore(community, requests, quick)
            if earlier:
                await earlier.wait()
            return verdicts
        finally:
            rescored.set()
            if self._rescoring.get(key) is rescored:
                del self._rescoring[key]

    def _is_repeat(self, post: Post) -> bool:
        key, content = _key(post), hash((post.text, post.extras))
        seen = self._seen.get(key)
        # A late copy of the original must not pass for an edit back to it.
        if seen in (content, _DELETED) or (seen is not None and not post.edited):
            return True
        self._seen.put(key, content)
        return False

    def _is_new_name(self, community: Community, post: Post) -> bool:
        key = hash((id(community), community.edition, post.author.id, post.author.name))
        new = key not in self._names
        self._names.put(key, None)
        return new and bool(post.author.name)


def encodable(text: str) -> str:
    """Without the lone surrogates that JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _key(post: Post) -> int:
    return hash((post.community, post.channel, post.id))


def _encodable(post: Post) -> Post:
    texts = (post.text, post.author.name, *post.extras)
    text, name, *extras = clean = tuple(map(encodable, texts))
    if clean == texts:
        return post
    return replace(post, text=text, author=replace(post.author, name=name), extras=tuple(extras))


def _may_collect(community: Community, post: Post) -> bool:
    if post.author.automated or post.author.outsider:
        return False
    if not post.edited:
        return bool(post.text)
    # An edit must not bring in what was said before collection began, or has expired.
    expired = community.now() - community.settings.retention_days * DAY
    return post.time.timestamp() >= max(community.config.collecting_since or 0, expired)
