"""Find terms that are not plain ASCII: Japanese, emoji and other scripts.

An automaton over a loose skeleton of the text proposes hits. Only then is Sudachi asked whether they are words.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.entries import Entry, Hit
from ingo_lexicon.folding import Folded
from ingo_lexicon.memo import Memo
from ingo_lexicon.terms import TRADE_CATEGORIES, Mode
from ingo_lexicon.tokens import (
    AUXILIARY,
    NOUN,
    PARTICLE,
    SUFFIX,
    SYMBOL,
    VERB,
    Token,
    inner_boundaries,
    is_japanese,
    lemmas,
    tokenize,
)

HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

_LOOKALIKES = dict(zip("力夕工口二卜八才千匕亻ぁぃぅぇぉゃゅょ", "かたえろにとはおちひいあいうえおやゆよ", strict=True))
_KANJI_LIKE_KANA = frozenset("力夕工口二卜八才千匕")
_MASK = "〇"
_STRETCH = "ー~"
_LONG_MARKS = "ー~-—―一"  # what can be typed for ー
_DRAWL = "ー~ぁぃぅぇぉっァィゥェォッ"
_SENTENCE_END = re.compile("[。!?\n]")
_KATAKANA = re.compile("[ァ-ヶ]")
_KANJI = re.compile("[一-鿿]")
_WEDGE = re.compile("[*×☀-➿🌀-🫿](?<=[ぁ-ー一-鿿].)(?=[ぁ-ー一-鿿])")  # a mask or an emoji inside a word
_DISTINCTIVE = 5  # a term this long does not turn up by chance across words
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


def _skeletal(character: str) -> str:
    """Katakana and its look-alikes become hiragana; spaces, punctuation and long-vowel marks vanish."""
    if character in "ー☆★♡♥" or unicodedata.category(character)[:2] in ("Sm", "Sk") or _is_gap(character):
        return ""
    kana = character.translate(HIRAGANA)
    return _LOOKALIKES.get(kana, kana)


def _is_gap(character: str) -> bool:
    return character.isspace() or unicodedata.category(character)[0] == "P"


SKELETON = Memo[int, str](lambda code: _skeletal(chr(code)))


class JapaneseMatcher:
    def __init__(self, entries: Iterable[Entry]) -> None:
        by_pattern: dict[str, list[tuple[Entry, bool]]] = defaultdict(list)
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
        self._entries = list(by_pattern.values())
        self._automaton = CharwiseDoubleArrayAhoCorasick(list(by_pattern))

    def find(self, folded: Folded) -> list[Hit]:
        hits, text = self._find_as_typed(folded), folded.text
        if _WEDGE.search(text):
            # An emoji often ends a sentence, so it is read as a mark that does.
            plain = _WEDGE.sub(lambda wedge: _MASK if wedge[0] in "*×" else "!", text)
            found = self._find_as_typed(Folded(plain))
            hits += [hit for hit in found if plain[hit.start : hit.end] != text[hit.start : hit.end]]
        return hits

    def _find_as_typed(self, folded: Folded) -> list[Hit]:
        hits = self._find_unmasked(folded)
        return hits + self._masked._find_unmasked(folded) if _MASK in folded.text and self._masked else hits

    @cached_property
    def _masked(self) -> "JapaneseMatcher | None":
        """The terms that always flag, each with one inner character blanked out: シ〇ブ."""
        entries = [
            entry._replace(text=entry.text[:at] + _MASK + entry.text[at + 1 :])
            for alike in self._entries
            for entry, inflected in alike
            if not inflected and entry.term.mode is Mode.ALWAYS
            for at in range(1, min(len(entry.text), _DISTINCTIVE + 2) - 1)
        ]
        return JapaneseMatcher(entries) if entries else None

    def _find_unmasked(self, folded: Folded) -> list[Hit]:
        text = folded.text
        skeleton = text.translate(SKELETON)
        proposed = self._automaton.find_overlapping(skeleton)
        if not proposed:
            return []
        places = [at for at, character in enumerate(text) if SKELETON[ord(character)]]
        hits = []
        for first, last, index in proposed:
            start, end = places[first], places[last - 1] + 1
            for entry, inflected in self._entries[index]:
                stop = _inflection_end(folded, entry, start, end) if inflected else _word_end(folded, entry, start, end)
                if stop:
                    hits.append(Hit(entry.term, start, stop))
        return hits


def _word_end(folded: Folded, entry: Entry, start: int, end: int) -> int | None:
    """Where the term ends, if that is what stands at this span."""
    text, listed = folded.text, entry.text
    while listed[-1] in _STRETCH and end < len(text) and text[end] in _STRETCH:
        end += 1
    typed = text[start:end]
    if typed != listed and not _could_spell(typed, entry):
        return None
    if not is_japanese(listed):
        return end if _apart(text, start, entry.open_start) and _apart(text, end, entry.open_end) else None
    if entry.open_start and entry.open_end:
        return end
    first, last = folded.token_at(start), folded.token_at(end - 1)
    if len(listed) >= _DISTINCTIVE and not _inside_verb(first, start):
        # Sudachi cuts unknown words anywhere, so only a longer word that it knows rules this one out.
        if first is not last or not first.base:
            return end if _apart(text, start, entry.open_start) and _apart(text, end, entry.open_end) else None
    elif _is_grammar(folded, start, end):
        return None
    if not ((entry.open_start or _starts(first, start, listed)) and (entry.open_end or _ends(last, end, listed))):
        return None
    return end if typed == listed or not _another_word(folded, listed, start, end) else None


def _inflection_end(folded: Folded, entry: Entry, start: int, end: int) -> int | None:
    """殴っ is 殴る if Sudachi says so."""
    text = folded.text
    if not (entry.open_start or _starts(folded.token_at(start), start, entry.text)):
        return None
    wanted = entry.text.translate(HIRAGANA)
    for token in (folded.token_at(end - 1), folded.token_at(max(end - 2, start))):
        for base in (token.base, token.lemma):
            whole = (text[start : token.start] + base)[max(start - token.start, 0) :]
            if token.base and "".join(c for c in whole if not _is_gap(c)).translate(HIRAGANA) == wanted:
                # Sudachi files the command 死ねよ under 死ねる, and allowing the one must not allow the other.
                return None if entry.term.mode is Mode.ALLOW and token.surface.endswith("よ") else token.end
    return None


def _inside_verb(token: Token, at: int) -> bool:
    """楽しんじゃえ is not しんじゃえ. One kana too many at the front of a verb may be Sudachi's slip."""
    stem = token.surface[: at - token.start]
    return token.pos == VERB and (len(stem) > 1 or bool(_KANJI.match(stem)))


def _is_grammar(folded: Folded, start: int, end: int) -> bool:
    """The particles of 雨だしね are not しね, and the potential 死ねない is not the command 死ね."""
    first, last = folded.token_at(start), folded.token_at(end - 1)
    if first.pos in (PARTICLE, AUXILIARY) and start and end - start <= 3 and not _KATAKANA.match(first.surface):
        before = folded.token_at(start - 1)
        return first is last or (before.end == start and before.pos not in ("代名詞", SYMBOL))
    if first is not last and last.pos == PARTICLE and start and folded.token_at(start - 1).subpos == "固有名詞":
        return first.pos == SUFFIX  # 田中氏ね
    after = folded.token_at(end)
    return (
        last.pos == VERB
        and last.surface[-1] in "えけせてねめれ"
        and after.start == end
        and after.pos == AUXILIARY
        and after.lemma in ("ない", "ます", "た", "ず")
    )


def _could_spell(typed: str, entry: Entry) -> bool:
    """The skeleton is looser than any disguise: ビル is not ビール, and 口 alone is not ロ."""
    listed = entry.text
    if len(typed) < 3 and entry.term.mode is Mode.CONTEXT and entry.term.category in TRADE_CATEGORIES:
        return False  # える and ねた are everywhere, and whoever writes a cover word has no need to disguise it
    if sum(map(typed.count, _LONG_MARKS)) < listed.count("ー") and len(listed) <= _DISTINCTIVE:
        return False
    if _SENTENCE_END.search(typed) and len(typed) < 2 * len(listed) - 1:
        return False
    typed_kanji, listed_kanji = _KANJI_LIKE_KANA.intersection(typed), _KANJI_LIKE_KANA.intersection(listed)
    return typed_kanji == listed_kanji or (typed_kanji > listed_kanji and bool(_KATAKANA.search(typed)))


def _another_word(folded: Folded, listed: str, start: int, end: int) -> bool:
    """Whether a span that is spelled unlike the term is innocent: カース, the verb かす, or バ カ ン ス."""
    text = folded.text
    typed = text[start:end]
    first, last = folded.token_at(start), folded.token_at(end - 1)
    if gap := next(filter(_is_gap, typed), None):
        if len(listed) <= 3 and len(typed) < 2 * len(listed) - 1 and typed.replace(gap, "") != listed:
            return True  # くん、に: a stray gap and another script together are chance
        around = text[max(start - 8, 0) : start], typed, text[end : end + 8]
        before, word, after = (part.replace(gap, "") for part in around)
        edges = len(before), len(before) + len(word)
        return any(t.base and t.start < edge < t.end for t in tokenize(before + word + after) for edge in edges)
    if first is not last:
        if len(listed) > 3 and (_KANJI.search(listed) or last.surface == "ん"):
            return False  # 覚|セイ|剤 and こ|かい|ん are too long to be chance
        # ニー|だ and マン|さん end in grammar. A hiragana word with ー in it is a stretch, however it is cut.
        stretched = any(mark in typed for mark in _STRETCH) and not _KATAKANA.search(typed)
        return last.pos in (PARTICLE, AUXILIARY, SUFFIX) and not (stretched or _KATAKANA.search(last.surface))
    if len(listed) > 3 or not first.base:
        return False
    if len(typed) == len(listed):
        return first.pos != NOUN and first.lemma not in lemmas(listed)
    # ー spells katakana words, and stretches the rest.
    return typed == first.base and typed != typed.translate(HIRAGANA)


def _starts(token: Token, at: int, listed: str) -> bool:
    rest = token.surface[: at - token.start]
    return not rest or _divides(token, len(rest), rest, listed)


def _ends(token: Token, at: int, listed: str) -> bool:
    rest = token.surface[at - token.start :]
    return (
        not rest.strip(_DRAWL) or (token.pos, rest) == (VERB, "よ") or _divides(token, at - token.start, rest, listed)
    )


def _divides(token: Token, cut: int, rest: str, listed: str) -> bool:
    """Whether a token is a compound with a joint here. Sudachi takes an unknown run of katakana for one word."""
    if token.base:
        return cut in inner_boundaries(token.surface)
    return (
        len(listed) > 3
        or "・" in token.surface[cut - 1 : cut + 1]
        or (len(rest.strip("ー")) > 1 and bool(lemmas(rest[:20])))
    )


def _apart(text: str, at: int, wildcard: bool) -> bool:
    """In scripts that put spaces between words, an edge cannot have letters on both sides."""
    pair = text[max(at - 1, 0) : at + 1]
    return wildcard or len(pair) < 2 or not pair.isalnum() or is_japanese(pair)
