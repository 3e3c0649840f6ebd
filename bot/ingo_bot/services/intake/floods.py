"""Pass each message to its community's flood detector, and draft a case for each one that is part of an incident."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from ingo_bot.domain.case import SPAM, WELFARE
from ingo_bot.domain.punishment import is_direct, may_be_distress
from ingo_bot.events import Post
from ingo_bot.floods.content import invites_in
from ingo_bot.floods.detector import FloodDetector
from ingo_bot.floods.signs import Hit, Sign
from ingo_bot.platform import InviteLookup, PlatformError
from ingo_bot.recent import Recent
from ingo_bot.services.cases.workflow import Draft
from ingo_bot.services.community import Community
from ingo_bot.services.intake.screening import combined, draft_case, requests_for
from ingo_lexicon.terms import Severity

# All set by hand.
SEVERITIES = {Sign.RAID: Severity.HIGH, Sign.CROSSPOST: Severity.MEDIUM, Sign.MENTIONS: Severity.MEDIUM}  # others: low
INVITES_LOOKED_UP, LOOKUP_SECONDS, REMEMBERED_INVITES = 3, 2, 10_000

_MILDEST_FIRST = ("alert", "delete", "timeout")
_DESPITE_DISTRESS = {Sign.RAID, Sign.MENTIONS, Sign.INVITE}
_NOT_OF_THE_TEXT = {Sign.BURST, Sign.MENTIONS}


class FloodService:
    def __init__(self) -> None:
        self._detectors: dict[str, FloodDetector] = defaultdict(FloodDetector)
        self._is_own: Recent[tuple[str, str], bool] = Recent(REMEMBERED_INVITES)

    async def screen(self, community: Community, post: Post, draft: Draft | None) -> list[Draft]:
        """What to store of a post, given the filter's draft of it. In an incident, that draft becomes part of it."""
        config, unchanged = community.config, [draft] if draft else []
        is_moderator = config.is_moderator(post.author) and not post.author.automated  # they post announcements
        if is_moderator or config.action(SPAM, post.channels) == "off":
            return unchanged
        own_invites = [link for link in invites_in(post)[:INVITES_LOOKED_UP] if await self._leads_here(community, link)]
        hits = self._detectors[community.id].observe(post, own_invites)
        if _is_call_for_help(draft):  # it may be repeated or crossposted, but is no cover for a raid or an advert
            hits = [hit for hit in hits if _DESPITE_DISTRESS.intersection(hit.signs)]
            unchanged = [] if any(Sign.RAID in hit.signs for hit in hits) else unchanged
        drafts = []
        for hit in hits[-1:] + hits[:-1]:  # the latest first: it opens the incident, which earlier cases then join
            if config.passes(SPAM, _severity(hit), hit.post.channels):
                continue
            is_this_post = (hit.post.channel, hit.post.id) == (post.channel, post.id)
            joining = draft if is_this_post and draft and _may_join(community, draft) else None
            drafts.append(_draft_flood(community, hit, joining))
            unchanged = [] if joining else unchanged
        return drafts + unchanged

    def forget(self, community: str, user: str | None) -> None:
        if user is None:
            self._detectors.pop(community, None)
        elif community in self._detectors:
            self._detectors[community].forget(user)

    async def _leads_here(self, community: Community, link: str) -> bool:
        """Whether an invite is to this very community. False if the platform cannot say in time."""
        key, platform = (community.id, link), community.platform
        if key not in self._is_own and isinstance(platform, InviteLookup):
            with suppress(PlatformError, TimeoutError):
                self._is_own.put(key, await asyncio.wait_for(platform.is_own_invite(*key), LOOKUP_SECONDS))
        return self._is_own.get(key, False)


def _is_call_for_help(draft: Draft | None) -> bool:
    return draft is not None and WELFARE in draft.case.categories


def _may_join(community: Community, draft: Draft) -> bool:
    """Whether the filter's draft can become part of an incident. An edit and a split word belong with other cases."""
    return draft.flagged and draft.case.kind == "message" and community.config.may_share_card(draft.case)


def _severity(hit: Hit) -> Severity:
    return max(SEVERITIES.get(sign, Severity.LOW) for sign in hit.signs)


def _draft_flood(community: Community, hit: Hit, found: Draft | None) -> Draft:
    """The case of one message of an incident. `found` is the filter's draft, if that is to become part of it."""
    post, key = hit.post, community.key
    verdicts = community.overlay.filter.quick.check_many(requests_for(post))
    findings = [finding for verdict in verdicts for finding in (*verdict.evidence, *verdict.dismissed)]
    sure = hit.sure and all(map(is_direct, findings)) and not any(map(may_be_distress, verdicts))
    by_spam_rule = community.config.action(SPAM, post.channels) if sure else "alert"
    ruled = max(by_spam_rule, found.ruled if found else "alert", key=_MILDEST_FIRST.index)
    if found:
        case = found.case.model_copy(update={"also": (*found.case.also, SPAM)})
    else:
        # Its findings are kept so that an address or a key is masked.
        text, evidence = combined(community, post, verdicts, every_extra=True)
        case = draft_case(community, post, text, evidence, kind="flood", category=SPAM, also=(), terms=(), excuses=())
    words = " ".join((post.text, *post.extras, *post.attachments)).casefold().split()
    excuse = key.fingerprint("excuse", SPAM, *words) if _NOT_OF_THE_TEXT.isdisjoint(hit.signs) else None
    fields = {
        "kind": "flood",
        "message": hit.incident,
        "copies": ((post.channel, post.id),),
        "signs": tuple(map(str, hit.signs)),
        "severity": max(_severity(hit), case.severity if found else Severity.LOW),
        "excuses": (*case.excuses, excuse) if excuse else case.excuses,
        # An account's messages share a case only if the same was found in them, and the same rule applies.
        "digest": key.fingerprint("flood", ruled, *case.categories, *case.terms),
    }
    return Draft(case.model_copy(update=fields), ruled, bool(found) or excuse not in community.excuses.fingerprints)
