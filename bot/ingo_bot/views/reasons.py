"""Why a message was flagged, or was not, in few enough words to judge at a glance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ingo_bot.cards import Card, Field, Quote
from ingo_bot.domain.case import WELFARE
from ingo_bot.views.parts import QUOTED_CHARACTERS, quote, shorten
from ingo_bot.wording import Wording
from ingo_filter.verdict import Evidence, Verdict
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.matching import term_key

LINES, TERMS_A_LINE, CLUES = 4, 4, 4
_LEARNED = ("polarity", "harm", "encoder")
_CHECKS = ("link", "secret")  # the other built-in signals that have no term


def verdict_card(text: str, verdict: Verdict, off: Sequence[Evidence], say: Wording) -> Card:
    """The answer to `check`. `off` are the findings that a rule lets pass."""
    weighed = [e for e in verdict.dismissed if e not in off and (e.term or not verdict.flagged)]
    fields = (
        Field(say("case.why"), reasons(verdict.evidence, say)),
        Field(say("check.weighed"), reasons(weighed, say, flagged=False)),
        Field(say("check.off"), say.join(dict.fromkeys(say.name("category", e.category) for e in off))),
    )
    return Card(
        say("check.flagged" if verdict.flagged else "check.passed"),
        quotes=(marked(text, verdict.evidence),),
        fields=tuple(field for field in fields if field.value),
        tone="warning" if verdict.flagged else "good",
    )


def marked(text: str, evidence: Sequence[Evidence], limit: int = QUOTED_CHARACTERS) -> Quote:
    """A quote with its findings marked."""
    return quote(text, [(e.start, e.end) for e in _informative(evidence)], limit)


def reasons(evidence: Sequence[Evidence], say: Wording, *, flagged: bool = True) -> str:
    """A line for each kind of finding in each category, and one for what they have in common."""
    firsts: dict[str, Evidence] = {}
    for finding in _informative(evidence):
        firsts.setdefault(finding.term or f"{finding.signal} {finding.category}", finding)
    groups: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for finding in firsts.values():
        if not any(_lies_in(finding, other) for other in firsts.values()):
            groups[_key(finding, flagged), finding.category].append(finding)
    shown = [(key, found[:TERMS_A_LINE]) for (key, _), found in groups.items()][:LINES]
    findings = [finding for _, found in shown for finding in found]
    offer = [say("why.offer")] if flagged and any(finding.offer for finding in findings) else []
    common = say("gap").join([*offer, *_clues(findings, say)])
    stances = [finding.stance for finding in findings if finding.category != WELFARE]
    indirect = say.name("stance", stances[0]) if flagged and stances and all(stances) else ""
    return "\n".join(filter(None, [*(_line(key, found, say) for key, found in shown), indirect, common]))


def _informative(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Without the learned scores whose passage holds a term: they would repeat it, and hide its mark."""
    terms = [e for e in evidence if e.term]
    return [
        e for e in evidence if e.signal not in _LEARNED or not any(t.start < e.end and e.start < t.end for t in terms)
    ]


def _lies_in(finding: Evidence, other: Evidence) -> bool:
    """Whether it is a part of a longer term of the same category."""
    inside = other.start <= finding.start and finding.end <= other.end
    longer = other.end - other.start > finding.end - finding.start
    return bool(finding.term and other.term) and finding.category == other.category and inside and longer


def _key(finding: Evidence, flagged: bool) -> str:
    if not flagged:
        return "short_term" if finding.term else "short_score"
    if finding.category == WELFARE and finding.signal in _LEARNED:
        return "distress"
    if not finding.term:
        return finding.signal if finding.signal in _LEARNED + _CHECKS else "plugin"
    if finding.signal != "sense":
        return "term"
    return "abusive_sense" if finding.category in ABUSE_CATEGORIES else "sense"


def _line(key: str, found: list[Evidence], say: Wording) -> str:
    def named(finding: Evidence) -> str:
        term = say("why.quoted", text=shorten(finding.term or ""))
        return say("why.glossed", term=term, gloss=shorten(finding.gloss)) if finding.gloss else term

    return say(
        f"why.{key}",
        term=say.join(map(named, found)),
        count=len(found),
        category=say.name("category", found[0].category),
        signal=found[0].signal,
        gloss=shorten(found[0].gloss),
        score=max(finding.score for finding in found),
    )


def _clues(findings: list[Evidence], say: Wording) -> Iterator[str]:
    """The words with the greatest weight either way, leaving out the terms themselves."""
    clues = sorted((clue for finding in findings for clue in finding.clues), key=lambda clue: -abs(clue[1]))
    terms = {word for finding in findings for word in term_key(finding.term or "").split()}
    for key, sign in (("why.clues", 1), ("why.innocent_clues", -1)):
        words = dict.fromkeys(word for word, weight in clues if weight * sign > 0 and term_key(word) not in terms)
        if words:
            yield say(key, words=say.join(shorten(word, 20) for word in list(words)[:CLUES]))
