"""Stage 4: choose the passages that get a harm score."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from operator import attrgetter

from ingo_filter.models.harm import passage_spans
from ingo_filter.models.ngrams import Weights, ngram_text
from ingo_filter.models.prefilter import pack_prefilter
from ingo_filter.reading import Passage, Reading
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import language_of
from ingo_lexicon.matching import Hit

_PLAINLY_LITERAL = 0.02  # a sense score below which a term is left out of the harm score; set by hand
_LINK, _NAMED_EMOJI = re.compile("https?://[!-~]+"), re.compile(":[a-z0-9_+-]{2,60}:")
_START = attrgetter("start")


def prefilter(corrections: Mapping[str, Weights], batch: Sequence[Reading]) -> None:
    """Set `passages` to those that have an abusive term, pass the prefilter or lean to the community's corrections."""
    for reading in batch:
        text, hits = _without_literal(reading) if reading.findings or reading.allowed else (reading.folded.text, ())
        if ":" in text:
            text = _NAMED_EMOJI.sub(_blank, _LINK.sub(_blank, text))
        for start, end in passage_spans(text):
            language = language_of(passage := text[start:end])
            inside = hits and hits[bisect_left(hits, start, key=_START) : bisect_left(hits, end, key=_START)]
            if (model := pack_prefilter(language)) and (
                inside
                or model.passes(passage)
                or (language in corrections and corrections[language].total(ngram_text(passage, language)) > 0)
            ):
                reading.passages = [*reading.passages, Passage(passage, start, language, inside)]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_literal(reading: Reading) -> tuple[str, Sequence[Hit]]:
    """Return the text less allowed phrases and plainly literal terms (殺す of a process), and the abusive hits."""
    suspect = {evidence.term for evidence in reading.findings if evidence.score >= _PLAINLY_LITERAL}
    abusive = [hit for hit in reading.hits if hit.term.category in ABUSE_CATEGORIES]
    characters = list(reading.folded.text)
    for _, start, end in (*reading.allowed, *(hit for hit in abusive if hit.term.text not in suspect)):
        characters[start:end] = " " * (end - start)
    return "".join(characters), [hit for hit in abusive if hit.term.text in suspect]
