"""What must hold for any input. The tests try these with Hypothesis, and bench/fuzz.py with a fuzzer."""

from contextlib import suppress
from functools import cache

from ingo_filter import Filter, Term
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import parse_lexicon
from ingo_lexicon.text.characters import TURNED
from ingo_lexicon.text.folding import fold
from ingo_plugins.readers import read_messages

PADDED_TERMS = ("heroin", "大麻", "ホワイトウィドー")


@cache
def _filter(*terms):
    return Filter(map(Term, terms))


def every_character_has_a_source_in_order(text):
    folded = fold(text)
    spans = [folded.span(at, at + 1) for at in range(len(folded.text))]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert spans == sorted(spans) or not set(text).isdisjoint(TURNED + "\u202e")  # reversed text is read backwards


def tokens_cover_all_but_white_space(text):
    folded = fold(text + "です")
    assert all(folded.text[token.start : token.end] == token.surface for token in folded.tokens)
    assert "".join("".join(token.surface for token in folded.tokens).split()) == "".join(folded.text.split())


def the_verdict_is_sound_and_its_spans_lie_inside(text, earlier):
    verdict = _filter().check(text, earlier)
    assert verdict.flagged == bool(verdict.evidence) == (verdict.score >= 0.5)
    assert all(0 <= e.start < e.end <= len(text) and 0 <= e.score <= 1 for e in verdict.evidence + verdict.dismissed)


def padding_cannot_hide_a_term(padding, term):
    before = f"{padding} ok。\n"
    evidence = _filter(*PADDED_TERMS).check(f"{before}{term}\n。ok {padding}").evidence
    assert (term, len(before), len(before + term)) in [(e.term, e.start, e.end) for e in evidence]


def a_file_gives_its_contents_or_a_refusal(path):
    with suppress(IngoError):
        for message in read_messages(path):
            assert all(isinstance(field, str) for field in message[:2])
            "".join(filter(None, message[:4])).encode()  # half a character could not be printed
    with suppress(IngoError):
        assert all(term.text for term in parse_lexicon(path.read_bytes(), path.name))
