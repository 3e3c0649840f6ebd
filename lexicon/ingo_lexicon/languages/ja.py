"""Japanese."""

import re

from ingo_lexicon.languages.language import Language
from ingo_lexicon.text.tokens import is_japanese

# Polite Japanese fills friendly chats, where abuse is rare. The training rows cannot show that: few of them are polite.
_POLITE = re.compile("[でま](?:す|した|しょう)|ません|ください")
_POLITE_PRIOR, _PLAIN_PRIOR = -0.3, 0.4  # log-odds; set by hand from the false alarms in polite chat


def _register_prior(passage: str) -> float:
    return _POLITE_PRIOR if _POLITE.search(passage) else _PLAIN_PRIOR


LANGUAGE = Language("ja", detect=is_japanese, typical_length=25, prior=_register_prior)
