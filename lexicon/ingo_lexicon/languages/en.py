"""English, which is also assumed of any text that no other language claims."""

from ingo_lexicon.languages.language import Language

# There is no tagger for English, so a content word is any but these.
_FUNCTION_WORDS = frozenset(
    """a an the this that these those some any all each every no not and or but if so as than then because of to in on
    at by for from with about into up out off over i me my you your u ur he him his she her it its we us our they them
    their who what which when where why how there here am is are was were be been being do does did have has had will
    would can could should may might must gonna just very too also i'm i'll i've you're you'll he's she's it's we're
    they're that's don't doesn't didn't isn't can't won't""".split()  # noqa: SIM905
)

LANGUAGE = Language("en", ngrams="words", typical_length=60, function_words=_FUNCTION_WORDS)
