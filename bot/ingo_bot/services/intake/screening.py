"""Look at everything in a post that members see, and draft a case for what is found."""

from collections.abc import Iterable, Sequence
from typing import Any

from ingo_bot.domain.case import OTHER, WELFARE, Case, Content, Version
from ingo_bot.domain.masking import masked
from ingo_bot.domain.punishment import is_sure, may_be_distress, may_punish, outweighs_distress
from ingo_bot.events import Post
from ingo_bot.services.cases.workflow import Draft
from ingo_bot.services.community import Community
from ingo_bot.services.intake.window import Line, context, fragments
from ingo_filter import Evidence, Message, Verdict
from ingo_filter.filter import Request
from ingo_lexicon.senses import pack_senses
from ingo_lexicon.senses.features import earlier_words
from ingo_lexicon.terms import Severity
from ingo_lexicon.text.folding import fold

KEPT_EVIDENCE = 50
SEAM = 20  # characters to each side of where two messages meet, in which a split word is looked for


def requests_for(post: Post, lines: Sequence[Line] = ()) -> list[Request]:
    """What to ask the filter: the typed text, and then each extra, with all before it as its context."""
    user, earlier = post.author.id, context(lines)
    requests: list[Request] = [(post.text, earlier, user)]
    for previous, extra in zip((post.text, *post.extras), post.extras, strict=False):
        earlier = [*earlier, Message(previous, user=user)]
        requests.append((extra, earlier, user))
    return requests


def screen_message(
    community: Community, post: Post, lines: Sequence[Line], verdicts: Sequence[Verdict]
) -> Draft | None:
    """The draft of a message, given the verdicts on `requests_for` it. An edit always has one, flagged or not."""
    text, evidence = combined(community, post, verdicts)
    kind = "edit" if post.edited else "message"
    if evidence := _unexcused(community, text, evidence):
        case = draft_case(community, post, text, _with_own_clues(evidence, post, context(lines)), kind=kind)
        in_doubt = any(verdict.needs_encoder or may_be_distress(verdict) for verdict in verdicts)
        # A forward or a link's preview is someone else's words. All of a webhook's message is its own.
        own = [e for e in evidence if post.author.automated or e.end <= len(post.text)]
        sure = [] if in_doubt else list(filter(may_punish, own))
        ruled = {community.config.action(community.rule_category(e), post.channels) for e in sure}
        return Draft(case, next((action for action in ("timeout", "delete") if action in ruled), "alert"))
    if split := _screen_split(community, post, lines):
        return split
    return Draft(draft_case(community, post, text, (), kind=kind), flagged=False) if post.edited else None


def screen_name(community: Community, post: Post) -> Draft | None:
    name = post.author.name
    # The scores know sentences, and doubt names such as Van Dyke. A name shows everywhere: no channel's rule applies.
    sure = filter(is_sure, community.under_policy(community.overlay.filter.quick.check(name), ()).evidence)
    if not (evidence := _unexcused(community, name, list(sure))):
        return None
    fingerprint = community.key.fingerprint("name", post.author.id, name)
    return Draft(draft_case(community, post, name, evidence, kind="name", message=fingerprint, digest=fingerprint))


def draft_report(community: Community, post: Post, verdicts: Sequence[Verdict], reporter: str) -> Draft:
    text, evidence = combined(community, post, verdicts, every_extra=True)
    case = draft_case(community, post, text, evidence, kind="report", reporters=(reporter,), created=community.now())
    return Draft(case)


def draft_case(community: Community, post: Post, text: str, evidence: Sequence[Evidence], **fields: Any) -> Case:
    """A case that quotes `text`. `fields` set its kind, and replace any that follow from the post."""
    # One finding for each term and category comes first, so that repeating one cannot crowd out another.
    firsts = list({(e.term, e.category): e for e in reversed(evidence)}.values())[::-1]
    kept = _ranked(list(dict.fromkeys([*firsts, *evidence]))[:KEPT_EVIDENCE])
    if not any(map(outweighs_distress, kept)):
        kept = tuple(sorted(kept, key=lambda e: e.category != WELFARE))
    category, *also = dict.fromkeys(e.category for e in kept) or [OTHER]
    quoted = masked(Version(text=text, evidence=kept))
    usual = {
        "channel": post.channel,
        "parents": post.parents,
        "message": post.id,
        "link": post.link,
        "author": post.author.id,
        "deletable": post.deletable,
        "automated": post.author.automated,
        "outsider": post.author.outsider,
        # The service's clock, where it can serve: a case dated by a wrong one would expire at once, or never.
        "created": community.now() if post.edited else post.time.timestamp(),
        "digest": community.key.fingerprint("text", text if post.author.automated else post.text),
        "excuses": _fingerprints(community, text, firsts),
        "category": category,
        "also": also,
        "severity": max((e.severity for e in kept), default=Severity.MEDIUM),
        "terms": list(dict.fromkeys(e.term for e in kept if e.term)),
        "content": Content(name=post.author.name, text=quoted.text, evidence=quoted.evidence),
    }
    return Case.model_validate(usual | fields)


def combined(
    community: Community, post: Post, verdicts: Sequence[Verdict], *, every_extra: bool = False
) -> tuple[str, Sequence[Evidence]]:
    """The typed text followed by each flagged extra, and the evidence with its spans in that."""
    typed, *others = (community.under_policy(verdict, post.channels).evidence for verdict in verdicts)
    if not others:
        return post.text, typed
    text, found = post.text, list(typed)
    for extra, evidence in zip(post.extras, others, strict=True):
        if evidence or every_extra:
            text = f"{text}\n{extra}" if text else extra
            shift = len(text) - len(extra)
            found += [e._replace(start=e.start + shift, end=e.end + shift) for e in evidence]
    return text, _ranked(found)


def _ranked(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return Verdict.of(evidence, lambda _: 0).evidence


def _with_own_clues(evidence: list[Evidence], post: Post, earlier: list[Message]) -> list[Evidence]:
    """Drop the clues from other members' messages, which would outlive their deletion and their forget-me."""
    if not any(e.clues for e in evidence):
        return evidence
    own = [post.text, *post.extras, *(message.text for message in earlier if message.user == post.author.id)]
    borrowed = _as_clues(message.text for message in earlier) - _as_clues(own)
    return [e._replace(clues=tuple(clue for clue in e.clues if clue[0] not in borrowed)) for e in evidence]


def _as_clues(texts: Iterable[str]) -> set[str]:
    spellings = pack_senses().spellings
    return {spellings.get(word, word) for text in texts for word in earlier_words(text)}


def _screen_split(community: Community, post: Post, lines: Sequence[Line]) -> Draft | None:
    """Look for a term that begins in the author's last messages and ends in this one."""
    filter = community.overlay.filter.quick
    for run in fragments(lines, post):
        start = "".join(message.text for message in run)
        before = start[-SEAM:]  # a quick look here spares judging both messages again in full
        if not any(left < len(before) < right for left, right in filter.find(before + post.text[:SEAM])):
            continue
        text = start + post.text
        verdict = community.under_policy(filter.check(text, user=post.author.id), post.channels)
        evidence = [e for e in verdict.evidence if e.term and e.start < len(start) < e.end]
        if evidence := _unexcused(community, text, evidence):
            ids = [message.id for message in run]
            return Draft(draft_case(community, post, text, evidence, kind="split", fragments=ids))
    return None


def _fingerprints(community: Community, text: str, evidence: Sequence[Evidence]) -> list[str]:
    """For each finding, the key under which Not harmful excuses it in this text."""
    words = " ".join(fold(text).text.split()) if evidence else ""
    return [community.key.fingerprint("excuse", e.term or "", words) for e in evidence]


def _unexcused(community: Community, text: str, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Without the findings that were dismissed in this text or a near-copy. A call for help is never excused."""
    excuses = community.excuses
    if not evidence or not excuses.fingerprints:
        return list(evidence)
    return [
        e
        for e, fingerprint in zip(evidence, _fingerprints(community, text, evidence), strict=True)
        if e.category == WELFARE or not (fingerprint in excuses.fingerprints or excuses.has_near_copy(text, e))
    ]
