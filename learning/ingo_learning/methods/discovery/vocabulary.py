"""Which words could be codewords at all: no laughter, fragment, function word or member's name."""

import re
from collections.abc import Container, Iterable

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Flags
from ingo_learning.corpus.tokenising import Kind
from ingo_lexicon.languages import FUNCTION_WORDS
from ingo_lexicon.matching import term_key
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import is_adverbial, is_japanese, tokenize

_MIN_USES = 3
_HONORIFIC_SHARE = 0.25  # a word with an honorific after this share of its uses is a name; set by hand
_HONORIFICS = frozenset(("さん", "君", "ちゃん", "氏", "様", "殿", "先輩"))  # as Sudachi normalises them
_LAUGHTER = re.compile(
    r"w+|a?(h[aeiou]){2,}h?|l+(o+l+)+z?|lm+f?a+o+|rofl\w*|kek\w?|x+d+|[a-z]*(?P<letter>[a-z])(?P=letter){2,}[a-z]*"
    r"|[笑爆草]+|爆笑|苦笑|[あわうえアワウエ]?[はふへひハフヘヒ]{2,}[っッ]?|[わワ]([らラろロ][たタ]?)+"
)
_FRAGMENT = re.compile(r"[a-z]{1,2}|[ぁ-ん]{1,2}|[ァ-ー]|[ぁぃぅぇぉっゃゅょんァィゥェォッャュョンー].*|[\d.,-]+|.*'.*")
_CHAT_WORDS = frozenset(
    """yes yeah yep yup nope nah okay hey hello thanks thx please pls plz sorry omg wtf btw imo idk tbh asap etc dont
    cant wont didnt doesnt isnt thats ive one ones thing things something anything nothing everything someone anyone
    everyone other others another more most much many few both either such same own now today tonight tomorrow
    yesterday again still even ever never always really maybe only while before after until since though
    like well right good great nice cool sure fine plus first last next ill gotta wanna kinda brb afk lmk hmu sup yay
    wow oops woops whoops ugh huh duh meh ahh aww hmm umm ooh hiya howdy bye actually already almost else instead
    however anyway probably basically quite rather enough less least around through between without within against
    along across behind under above below down back away once twice often sometimes whatever whether myself yourself
    ちなみ 事 物 為 方 所 訳 筈 奴 様 程 時 他 方々 感じ 人 本当 普通 自分""".split()  # noqa: SIM905
)


def possible_codewords(corpus: Corpus, names: Iterable[str] = (), settled: Container[str] = ()) -> Flags:
    """For each word, whether it may be suggested.

    `names` are members' names, besides those of the authors. `settled` has the keys of listed and rejected words.
    """
    excluded = {part for name in {*names, *corpus.authors} for part in _name_parts(name)} | FUNCTION_WORDS | _CHAT_WORDS
    possible = (corpus.kinds == Kind.NOUN) & (corpus.counts >= _MIN_USES) & ~_has_honorific(corpus)
    possible[list(corpus.known)] = False
    for word in np.flatnonzero(possible).tolist():
        spelling = corpus.spellings[word]
        listed = any(form in excluded or term_key(form) in settled for form in {spelling, corpus.words[word]})
        possible[word] = not (listed or _is_junk(spelling))
    return np.asarray(possible)


def is_coinage(word: str) -> bool:
    """Whether the word can have no everyday sense. There is no English dictionary here, so only digits show that."""
    if is_japanese(word):
        return len(word) > 2 and not all(token.base for token in tokenize(word))
    return any(map(str.isdigit, word)) and sum(map(str.isalpha, word)) > 1 and len(word) > 3


def _is_junk(word: str) -> bool:
    if is_japanese(word) and is_adverbial(word):  # 毎日 and its like fit into any sentence
        return True
    return bool(_LAUGHTER.fullmatch(word) or _FRAGMENT.fullmatch(word)) or _is_broken_phrase(word)


def _is_broken_phrase(word: str) -> bool:
    """Whether it is a joined phrase that starts or ends with a function word, such as "of the"."""
    parts = word.split(" ")
    return len(parts) > 1 and any(part in FUNCTION_WORDS or part in _CHAT_WORDS for part in (parts[0], parts[-1]))


def _name_parts(name: str) -> list[str]:
    """The name whole, without the digits at its end, and each of its given and family names."""
    folded = fold(name).text.lstrip("@")
    parts = [folded, folded.rstrip("0123456789_.-#"), *folded.split()]
    return parts + [token.surface for token in tokenize(folded) if token.subpos == "固有名詞"]


def _has_honorific(corpus: Corpus) -> Flags:
    honorifics = [word for word, text in enumerate(corpus.words) if text in _HONORIFICS]
    before = corpus.beside(corpus.uses_of(honorifics), -1)
    followed = np.bincount(before[before != MISSING], minlength=len(corpus.words))
    return np.asarray(followed > _HONORIFIC_SHARE * corpus.counts)
