"""English, which is also assumed of any text that no other language claims."""

import re

from ingo_lexicon.languages.language import TERM, Language, StancePatterns

# There is no tagger for English, so a content word is any but these.
_FUNCTION_WORDS = frozenset(
    """a an the this that these those some any all each every no not and or but if so as than then because of to in on
    at by for from with about into up out off over i me my you your u ur he him his she her it its we us our they them
    their who what which when where why how there here am is are was were be been being do does did have has had will
    would can could should may might must gonna just very too also i'm i'll i've you're you'll he's she's it's we're
    they're that's don't doesn't didn't isn't can't won't""".split()  # noqa: SIM905
)

_REPORTED = r"""(?<!\bi\ )\b(?:
    said | says | saying | told | tells | telling | wrote | writes | typed | posted | shouted | yelled | screamed
    | (?:to|you|they|people|who|not|never|n't|dont)\ (?:say|call|tell|write|use)\b
    | call(?:s|ed|ing) | (?:sent|sends|sending|dm'?e?d|messaged|messaging|offered|asked)\ (?:me|us|him|her|them|my)
    | threaten\w+ | harass\w+ | spamming | quot(?:e|ed|ing) | the\ (?:word|term|phrase) | words?\ like | slurs?
    | report(?:ed|ing|s)? | mods? | moderators? | admins? | arrested | according\ to
)\b"""
_NEGATED = rf"(?:\b(?:not|never|no|nor|dont|doesnt|isnt|arent|aint|wont)|n't)(?: [\w']+){{0,4}} {TERM}"
_SELF = rf"""(?!.*\b(?:you|u|ur|your|yours|youre|yourself)\b)^.*(?:
    \b(?:i'?m|i\ am|i\ was|i\ feel|i\ felt|i\ look|i'?ve\ been|i\ have\ been|makes\ me|as\ an?)\b
    (?!\ (?:gonna|going|about))(?:\ [\w']+){{0,5}}\ {TERM}
    | {TERM}(?:\ [\w']+){{0,2}}\ (?:i\ am|i\ was|me)\b | \b(?:myself|my\ (?:own|life))\b
    | \bi\ (?:want\ to|wanna|should|deserve\ to)\ {TERM}\W*$
)"""

LANGUAGE = Language(
    "en",
    ngrams="words",
    typical_length=60,
    function_words=_FUNCTION_WORDS,
    stance=StancePatterns(re.compile(_REPORTED, re.VERBOSE), re.compile(_NEGATED), re.compile(_SELF, re.VERBOSE)),
)
