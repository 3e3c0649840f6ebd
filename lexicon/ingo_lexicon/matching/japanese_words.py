"""Whether a span that looks like a Japanese term really is that word. Sudachi is asked only when it must be."""

import re
from itertools import filterfalse

from ingo_lexicon.categories import TRADE_CATEGORIES
from ingo_lexicon.matching.entries import Entry
from ingo_lexicon.terms import Mode
from ingo_lexicon.text.characters import HIRAGANA, is_gap
from ingo_lexicon.text.folding import Folded
from ingo_lexicon.text.tokens import (
    AUXILIARY,
    NOUN,
    PARTICLE,
    SUFFIX,
    SYMBOL,
    VERB,
    LazyTokens,
    Token,
    inner_boundaries,
    is_japanese,
    lemmas,
    tokenize,
)

DISTINCTIVE = 5  # a term this long does not turn up by chance across words

_KANJI_LIKE_KANA = frozenset("力夕工口二卜八才千匕")
_STRETCH = "ー~"
_LONG_MARKS = "ー~-—―一"  # what can be typed for ー
_DRAWL = "ー~ぁぃぅぇぉっァィゥェォッ"
_SENTENCE_END = re.compile("[。!?\n]")
_KATAKANA = re.compile("[ァ-ヶ]")
_KANJI = re.compile("[一-鿿]")


def word_end(folded: Folded, entry: Entry, start: int, end: int) -> int | None:
    """Return the end of the term if the candidate span is that word, or else None."""
    text, listed = folded.text, entry.text
    while listed[-1] in _STRETCH and end < len(text) and text[end] in _STRETCH:
        end += 1
    typed = text[start:end]
    if typed != listed and not _could_spell(typed, entry):
        return None
    if not entry.japanese:
        return end if _stands_apart(text, entry, start, end) else None
    if entry.open_start and entry.open_end:
        return end
    tokens = folded.lazy_tokens
    first = tokens.at(start)
    last = first if end <= first.end else tokens.at(end - 1)
    if len(listed) >= DISTINCTIVE and not _inside_verb(first, start):
        # Sudachi cuts unknown words anywhere, so only a longer word that it knows rules this one out.
        if first is not last or not first.base:
            return end if _stands_apart(text, entry, start, end) else None
    elif _is_grammar(tokens, first, last, start, end):
        return None
    if not (entry.open_start or first.start == start or _starts(first, start, listed)):
        return None
    if not (entry.open_end or last.end == end or _ends(last, end, listed)):
        return None
    if typed == listed:
        return end
    if any(map(is_gap, typed)):
        return None if _spaced_by_chance(text, listed, start, end) else end
    return None if _another_word(first, last, typed, listed) else end


def inflection_end(folded: Folded, entry: Entry, start: int, end: int) -> int | None:
    """Return the word's end if Sudachi reads it as an inflection of the term (殴っ of 殴る), or else None."""
    text, tokens = folded.text, folded.lazy_tokens
    if not (entry.open_start or _starts(tokens.at(start), start, entry.text)):
        return None
    wanted = entry.text.translate(HIRAGANA)
    for token in (tokens.at(end - 1), tokens.at(max(end - 2, start))):
        for base in (token.base, token.lemma) if token.base else ():
            whole = (text[start : token.start] + base)[max(start - token.start, 0) :]
            if "".join(filterfalse(is_gap, whole)).translate(HIRAGANA) == wanted:
                # Sudachi files the command 死ねよ under 死ねる, and allowing the one must not allow the other.
                return None if entry.term.mode is Mode.ALLOW and token.surface.endswith("よ") else token.end
    return None


def _inside_verb(token: Token, at: int) -> bool:
    """Whether `at` is inside a verb, as しんじゃえ is in 楽しんじゃえ. One extra kana may be Sudachi's mistake."""
    stem = token.surface[: at - token.start]
    return token.pos == VERB and (len(stem) > 1 or bool(_KANJI.match(stem)))


def _is_grammar(tokens: LazyTokens, first: Token, last: Token, start: int, end: int) -> bool:
    """Whether the span is only grammar: the particles of 雨だしね, or the potential 死ねない."""
    if first.pos in (PARTICLE, AUXILIARY) and start and end - start <= 3 and not _KATAKANA.match(first.surface):
        before = tokens.at(start - 1)
        return first is last or (before.end == start and before.pos not in ("代名詞", SYMBOL))
    if first is not last and last.pos == PARTICLE and start and tokens.at(start - 1).subpos == "固有名詞":
        return first.pos == SUFFIX  # 田中氏ね
    if last.pos != VERB or last.surface[-1] not in "えけせてねめれ":
        return False
    after = tokens.at(end)
    return after.start == end and after.pos == AUXILIARY and after.lemma in ("ない", "ます", "た", "ず")


def _could_spell(typed: str, entry: Entry) -> bool:
    """Whether `typed` is a plausible disguise of the term: ビル is not ビール, and 口 alone is not ロ."""
    listed = entry.text
    if len(typed) < 3 and entry.term.mode is Mode.CONTEXT and entry.term.category in TRADE_CATEGORIES:
        return False  # える and ねた are everywhere, and whoever writes a cover word has no need to disguise it
    if sum(map(typed.count, _LONG_MARKS)) < listed.count("ー") and len(listed) <= DISTINCTIVE:
        return False
    unbroken = typed.replace("\n", "")
    wrapped = len(listed) > 3 and unbroken == listed and _KATAKANA.match(listed)  # a loanword over a line break
    if not wrapped and _SENTENCE_END.search(typed) and len(typed) < 2 * len(listed) - 1:
        return False
    typed_kanji, listed_kanji = _KANJI_LIKE_KANA.intersection(typed), _KANJI_LIKE_KANA.intersection(listed)
    return typed_kanji == listed_kanji or (typed_kanji > listed_kanji and bool(_KATAKANA.search(typed)))


def _spaced_by_chance(text: str, listed: str, start: int, end: int) -> bool:
    """Whether a span with gaps in it is innocent: くん、に, or バ カ ン ス."""
    typed = text[start:end]
    gap = next(filter(is_gap, typed))
    word = typed.replace(gap, "")
    if len(listed) <= 3 and len(typed) < 2 * len(listed) - 1 and word != listed:
        return True  # a stray gap and another script together
    before, after = text[max(start - 8, 0) : start].replace(gap, ""), text[end : end + 8].replace(gap, "")
    if not (before[-1:].isalnum() or after[:1].isalnum()):
        return False
    edges = len(before), len(before) + len(word)
    return any(t.base and t.start < edge < t.end for t in tokenize(before + word + after) for edge in edges)


def _another_word(first: Token, last: Token, typed: str, listed: str) -> bool:
    """Whether a span that is spelled unlike the term is innocent: カース, or the verb かす."""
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


def _stands_apart(text: str, entry: Entry, start: int, end: int) -> bool:
    """Whether both ends of the span are word boundaries, in scripts that put spaces between words."""
    for at, wildcard in ((start, entry.open_start), (end, entry.open_end)):
        pair = text[at - 1 : at + 1]
        if not wildcard and len(pair) == 2 and pair.isalnum() and not is_japanese(pair):
            return False
    return True
