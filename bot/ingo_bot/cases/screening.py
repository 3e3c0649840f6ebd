"""Look at everything in a post that members see, and draft a case for what is found."""

from collections.abc import Iterable, Sequence
from typing import Any

from ingo_bot.cases.case import REPORTED, Case, Content, is_sure
from ingo_bot.cases.window import Line, context, fragments
from ingo_bot.community import Community
from ingo_bot.events import Post
from ingo_filter.verdict import Evidence, Verdict
from ingo_lexicon.message import Message
from ingo_lexicon.senses import pack_senses
from ingo_lexicon.senses.features import earlier_words
from ingo_lexicon.terms import Severity
from ingo_lexicon.text.folding import fold

KEPT_EVIDENCE = 50
SEAM = 20  # characters


def screen_message(community: Community, post: Post, lines: list[Line]) -> Case | None:
    earlier = context(lines)
    text, evidence = _read(community, post, earlier)
    if evidence := _unexcused(community, text, evidence):
        evidence = _with_own_clues(evidence, post, earlier)
        return _draft(community, post, text, evidence, kind="edit" if post.edited else "message")
    return _screen_split(community, post, lines)


def screen_name(community: Community, post: Post) -> Case | None:
    name = post.author.name
    # The scores know sentences, and doubt names such as Van Dyke. A name shows everywhere: no channel's rule applies.
    evidence = list(filter(is_sure, community.judge(name, ()).evidence))
    if not (evidence := _unexcused(community, name, evidence)):
        return None
    fingerprint = community.key.fingerprint("name", post.author.id, name)
    return _draft(community, post, name, evidence, kind="name", message=fingerprint, digest=fingerprint)


def draft_report(community: Community, post: Post, reporter: str) -> Case:
    text = "\n".join(part for part in (post.text, *post.extras) if part)
    evidence = community.judge(text, post.channels).evidence
    return _draft(community, post, text, evidence, kind="report", reporters=(reporter,))


def _read(community: Community, post: Post, earlier: list[Message]) -> tuple[str, Sequence[Evidence]]:
    """The typed text followed by each flagged extra, and the evidence with its spans in that."""
    user, text = post.author.id, post.text
    evidence = community.judge(text, post.channels, earlier, user).evidence
    if not post.extras:
        return text, evidence
    found = list(evidence)
    earlier = [*earlier, Message(text, user=user)]
    for extra in post.extras:
        if hits := community.judge(extra, post.channels, earlier, user).evidence:
            text = f"{text}\n{extra}" if text else extra
            shift = len(text) - len(extra)
            found += [e._replace(start=e.start + shift, end=e.end + shift) for e in hits]
        earlier.append(Message(extra, user=user))
    return text, Verdict.of(found, lambda _: 0).evidence


def _with_own_clues(evidence: list[Evidence], post: Post, earlier: list[Message]) -> list[Evidence]:
    """A clue from another member's message would outlive its deletion, and their forget-me."""
    if not any(e.clues for e in evidence):
        return evidence
    own = [post.text, *post.extras, *(message.text for message in earlier if message.user == post.author.id)]
    borrowed = _as_clues(message.text for message in earlier) - _as_clues(own)
    return [e._replace(clues=tuple(clue for clue in e.clues if clue[0] not in borrowed)) for e in evidence]


def _as_clues(texts: Iterable[str]) -> set[str]:
    spellings = pack_senses().spellings
    return {spellings.get(word, word) for text in texts for word in earlier_words(text)}


def _screen_split(community: Community, post: Post, lines: list[Line]) -> Case | None:
    for run in fragments(lines, post):
        start = "".join(message.text for message in run)
        if not _term_crosses(community, start[-SEAM:], post.text[:SEAM]):
            continue
        text = start + post.text
        verdict = community.judge(text, post.channels, user=post.author.id)
        evidence = [e for e in verdict.evidence if e.term and e.start < len(start) < e.end]
        if evidence := _unexcused(community, text, evidence):
            return _draft(community, post, text, evidence, kind="split", fragments=[message.id for message in run])
    return None


def _term_crosses(community: Community, before: str, after: str) -> bool:
    """A quick look at where two messages meet, to spare judging both again in full."""
    return any(start < len(before) < end for start, end in community.filter.find(before + after))


def _excuses(community: Community, text: str, evidence: Sequence[Evidence]) -> list[str]:
    words = " ".join(fold(text).text.split())
    return [community.key.fingerprint("excuse", e.term or "", words) for e in evidence]


def _unexcused(community: Community, text: str, evidence: Sequence[Evidence]) -> list[Evidence]:
    if not evidence or not community.excuses:
        return list(evidence)
    excuses = _excuses(community, text, evidence)
    return [e for e, excuse in zip(evidence, excuses, strict=True) if excuse not in community.excuses]


def _draft(community: Community, post: Post, text: str, evidence: Sequence[Evidence], **particulars: Any) -> Case:
    # One finding for each term comes first, so that repeating one term cannot crowd out another.
    firsts = list({e.term: e for e in reversed(evidence)}.values())
    kept = Verdict.of(list(dict.fromkeys([*firsts[::-1], *evidence]))[:KEPT_EVIDENCE], lambda _: 0).evidence
    common = {
        "channel": post.channel,
        "message": post.id,
        "link": post.link,
        "author": post.author.id,
        "automated": post.author.automated,
        "outsider": post.author.outsider,
        "created": community.store.now(),
        "digest": community.key.fingerprint("text", text if post.author.automated else post.text),
        "excuses": _excuses(community, text, firsts),
        "category": kept[0].category if kept else REPORTED,
        "severity": kept[0].severity if kept else Severity.MEDIUM,
        "terms": list(dict.fromkeys(e.term for e in kept if e.term)),
        "content": Content(name=post.author.name, text=text, evidence=kept),
    }
    return Case.model_validate(common | particulars)
