"""The languages that the filter reads. Each is a module here, named by its code, that defines `LANGUAGE`."""

from importlib import import_module
from pkgutil import iter_modules

from ingo_lexicon.languages.language import Language

__all__ = ["DEFAULT", "FUNCTION_WORDS", "LANGUAGES", "Language", "language_of"]

DEFAULT = "en"
LANGUAGES: dict[str, Language] = {
    module.name: import_module(f"{__name__}.{module.name}").LANGUAGE
    for module in iter_modules(__path__)
    if module.name != "language"
}
FUNCTION_WORDS = frozenset().union(*(language.function_words for language in LANGUAGES.values()))
_DETECTORS = [(code, language.detect) for code, language in LANGUAGES.items() if language.detect]


def language_of(folded: str) -> str:
    """The code of the first language that claims the text, or of the default one."""
    for code, detect in _DETECTORS:
        if detect(folded):
            return code
    return DEFAULT
