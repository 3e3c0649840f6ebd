"""The filter: folding, matching and the detectors, put together."""

import copy
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path

from ingo_filter.detectors.harm import HarmDetector
from ingo_filter.detectors.sense import find_senses
from ingo_filter.detectors.terms import find_terms
from ingo_filter.reading import Reading
from ingo_filter.verdict import THRESHOLD, Evidence, Verdict
from ingo_lexicon.errors import IngoError
from ingo_lexicon.folding import fold
from ingo_lexicon.matching import Matcher, term_key
from ingo_lexicon.message import Message, with_context
from ingo_lexicon.model import Model
from ingo_lexicon.packs import pack_matcher, pack_terms
from ingo_lexicon.senses import Judge
from ingo_lexicon.terms import Mode, Term

Detector = Callable[[Reading], Iterable[Evidence]]

LONGEST_MESSAGE = 100_000  # characters; Slack's longest has 40,000

log = logging.getLogger(__name__)
_CLEAN = Verdict(False, 0.0)


class MessageTooLong(IngoError):
    pass


class Filter:
    """Immutable, and safe to share between threads.

    terms: your own entries; one with the same text as a built-in entry replaces it.
    packs: whether to use the built-in terms and harm models.
    model: what `ingo learn` learned from your messages.
    thresholds: the score at which each category flags, 0.5 unless given; `math.inf` switches one off.
    detectors: your own functions from a Reading to Evidence.
    """

    def __init__(
        self,
        terms: Iterable[Term] = (),
        *,
        packs: bool = True,
        model: Model | None = None,
        thresholds: Mapping[str, float] | None = None,
        detectors: Iterable[Detector] = (),
    ) -> None:
        self._own = tuple(terms)
        self._packs = packs
        self._model = model or Model()
        self._judge = Judge(self._model.senses, self._own)
        self._thresholds = dict(thresholds or {})
        self._harm = HarmDetector(self._model) if packs else None
        self._others = tuple(detectors)
        shared = pack_matcher() if packs else None
        self._matcher = shared if shared and not self._own else Matcher(self._own, shared)

    @classmethod
    def load(
        cls, lexicon: Path | str | None = None, model: Path | str | None = None, *, packs: bool = True
    ) -> "Filter":
        """A filter with the terms of a lexicon file and the model in a folder."""
        from ingo_lexicon.files import read_lexicon

        terms = read_lexicon(Path(lexicon)) if lexicon else ()
        return cls(terms, packs=packs, model=Model.load(model) if model else None)

    def with_terms(self, terms: Iterable[Term], without: Iterable[Term] = ()) -> "Filter":
        """A filter with more entries, or fewer. It shares this one's automata, so it is quick to make."""
        added, gone, wider = tuple(terms), set(without), copy.copy(self)
        wider._own = (*filterfalse(gone.__contains__, self._own), *added)
        wider._matcher = Matcher(added, self._matcher, gone)
        wider._judge = Judge(self._model.senses, wider._own)
        return wider

    @property
    def terms(self) -> list[Term]:
        """Every entry in force."""
        own = {term_key(term.text) for term in self._own if term.mode in (Mode.SEED, Mode.ALLOW)}
        seeds = [t for t in pack_terms() if t.mode is Mode.SEED and term_key(t.text) not in own] if self._packs else []
        return self._matcher.terms + seeds + [term for term in self._own if term.mode is Mode.SEED]

    def check(self, text: str, earlier: Sequence[Message | str] = (), user: str | None = None) -> Verdict:
        """Judge a message by `user`, given the channel's messages before it, oldest first."""
        if len(text) > LONGEST_MESSAGE:
            raise MessageTooLong(f"a message of {len(text):,} characters is over the limit of {LONGEST_MESSAGE:,}")
        folded = fold(text)
        reading = Reading(text, folded, *self._matcher.match(folded), earlier, user)
        findings = find_senses(reading, self._judge, find_terms(reading)) if reading.hits else []
        if self._harm:
            findings += self._harm(reading, findings)
        for detector in self._others:
            findings += _guarded(detector, reading)
        return Verdict.of(findings, self._threshold) if findings else _CLEAN

    def scan(self, messages: Iterable[Message]) -> Iterator[tuple[Message, Verdict]]:
        """Judge each message in the context of its channel."""
        for message, earlier in with_context(messages):
            yield message, self.check(message.text, earlier, message.user)

    def find(self, text: str) -> list[tuple[int, int]]:
        """The spans at which listed terms stand, whatever their sense. It judges nothing."""
        folded = fold(text)
        return [folded.span(hit.start, hit.end) for hit in self._matcher.find(folded)]

    def mask(self, text: str, character: str = "*") -> str:
        """The text with its flagged terms covered or, if it has none, the passage that a learned score flagged."""
        characters, found = list(text), self.check(text).evidence
        for evidence in [e for e in found if e.term] or found:
            characters[evidence.start : evidence.end] = [character] * (evidence.end - evidence.start)
        return "".join(characters)

    def _threshold(self, evidence: Evidence) -> float:
        return self._thresholds.get(evidence.category, THRESHOLD)


def _guarded(detector: Detector, reading: Reading) -> list[Evidence]:
    """A third party's fault must not stop the other detectors."""
    try:
        findings = list(detector(reading))
        if not all(0 <= e.start <= e.end <= len(reading.text) for e in findings):
            raise ValueError("a span lies outside the text")
    except Exception as error:
        _report(getattr(detector, "__name__", type(detector).__name__), type(error).__name__)
        return []
    return findings


@cache
def _report(detector: str, error: str) -> None:
    """Once, and without the error's own words, which may quote the message."""
    log.error("the detector %s failed with %s", detector, error)
