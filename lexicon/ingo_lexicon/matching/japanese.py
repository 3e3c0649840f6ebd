"""Find terms that are not plain ASCII: Japanese, emoji and other scripts.

An automaton over a loose skeleton of the text finds candidates, and `japanese_words.py` verifies that they are words.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.matching.entries import Entry, Hit
from ingo_lexicon.matching.japanese_words import DISTINCTIVE, inflection_end, word_end
from ingo_lexicon.memo import Memo
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.characters import HIRAGANA, is_gap
from ingo_lexicon.text.folding import Folded

_LOOKALIKES = dict(zip("力夕工口二卜八才千匕亻ぁぃぅぇぉゃゅょ", "かたえろにとはおちひいあいうえおやゆよ", strict=True))
_MASK = "〇"
_INSERTED = re.compile("[*×☀-➿🌀-🫿](?<=[ぁ-ー一-鿿].)(?=[ぁ-ー一-鿿])")  # a mask or an emoji inside a word
_SURROUNDINGS = 16  # characters
_ROUGH = str.maketrans(
    "かこがごさそざぞたとだどなのばぼまもらろるずむ", "けけげげせせぜぜててででねねべべめめれれりじみ"
)  # うざい, うぜえ
# What can follow a stem, by the last kana of the dictionary form.
_ENDINGS = {
    "う": "わいえおっ",
    "く": "かきけこいっ",
    "ぐ": "がぎげごい",
    "す": "さしせそ",
    "つ": "たちてとっ",
    "ぬ": "なにねのん",
    "ぶ": "ばびべぼん",
    "む": "まみめもん",
    "る": "らりれろったてなまよさずちん",
    "い": "かくけそさすっ",
}

_Forms = list[tuple[Entry, bool]]  # that share a skeleton, and whether each is inflected
_Candidate = tuple[int, int, _Forms]


def _skeletal(character: str) -> str:
    """Katakana and its look-alikes become hiragana; spaces, punctuation and long-vowel marks vanish."""
    if character in "ー☆★♡♥" or unicodedata.category(character)[:2] in ("Sm", "Sk") or is_gap(character):
        return ""
    kana = character.translate(HIRAGANA)
    return _LOOKALIKES.get(kana, kana)


SKELETON = Memo[int, str](lambda code: _skeletal(chr(code)))


class JapaneseMatcher:
    def __init__(self, entries: Iterable[Entry], maskable: bool = True) -> None:
        self._maskable = maskable
        by_pattern: dict[str, _Forms] = defaultdict(list)
        for entry in entries:
            skeleton = entry.text.translate(SKELETON)
            by_pattern[skeleton].append((entry, False))
            if "ー" in entry.text[:-1]:
                by_pattern[entry.text.replace("ー", "一").translate(SKELETON)].append((entry, False))
            for ending in _ENDINGS.get(entry.text[-1], "") if len(skeleton) > 1 else "":
                by_pattern[skeleton[:-1] + ending.translate(SKELETON)].append((entry, True))
            if entry.text[-1] == "い" and len(skeleton) > 2 and entry.term.mode is Mode.ALWAYS:
                for stem in {skeleton[:-1], skeleton[:-2] + skeleton[-2].translate(_ROUGH)}:
                    by_pattern[stem].append((entry, True))
            if entry.text.endswith("する") and len(skeleton) > 2:
                for ending in "しさせ":
                    by_pattern[skeleton[:-2] + ending].append((entry, True))
        self._forms = list(by_pattern.values())
        self._automaton = CharwiseDoubleArrayAhoCorasick(list(by_pattern), use_prefilter=False)

    def find(self, folded: Folded) -> list[Hit]:
        text = folded.text
        hits = _verify(folded, candidates) if (candidates := self._candidates(text)) else []
        if _INSERTED.search(text):
            # An emoji often ends a sentence, so it is read as a mark that does.
            plain = _INSERTED.sub(lambda mark: _MASK if mark[0] in "*×" else "!", text)
            interrupted = [(a, b, forms) for a, b, forms in self._candidates(plain) if plain[a:b] != text[a:b]]
            hits += _verify(Folded(plain), interrupted)
        return hits

    def _candidates(self, text: str) -> list[_Candidate]:
        candidates = self._automaton.find_overlapping(text.translate(SKELETON))
        masked = self._masked._candidates(text) if self._maskable and _MASK in text and self._masked else []
        if not candidates:
            return masked
        places, forms = list(compress(count(), map(SKELETON.__getitem__, map(ord, text)))), self._forms
        return [(places[first], places[last - 1] + 1, forms[index]) for first, last, index in candidates] + masked

    @cached_property
    def _masked(self) -> "JapaneseMatcher | None":
        """The terms that always flag, each with one inner character blanked out: シ〇ブ."""
        entries = [
            entry._replace(text=entry.text[:at] + _MASK + entry.text[at + 1 :])
            for alike in self._forms
            for entry, inflected in alike
            if not inflected and entry.term.mode is Mode.ALWAYS
            for at in range(1, min(len(entry.text), DISTINCTIVE + 2) - 1)
        ]
        return JapaneseMatcher(entries, maskable=False) if entries else None


def _verify(folded: Folded, candidates: list[_Candidate]) -> list[Hit]:
    text, hits, verified = folded.text, [], dict[tuple[int, str, str], list[tuple[Term, int]]]()
    for start, end, forms in candidates:
        # What a message repeats, surroundings and all, is settled once.
        key = id(forms), text[max(start - _SURROUNDINGS, 0) : start], text[start : end + _SURROUNDINGS]
        if (found := verified.get(key)) is None:
            found = verified[key] = []
            for entry, inflected in forms:
                if stop := (inflection_end if inflected else word_end)(folded, entry, start, end):
                    found.append((entry.term, stop - start))
        for term, length in found:
            hits.append(Hit(term, start, min(start + length, len(text))))
    return hits
