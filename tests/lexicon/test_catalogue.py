import pickle
from pathlib import Path
from string import Formatter

import pytest

from ingo_lexicon.catalogue import LOCALES, Catalogue, translate
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError, say

ROOT = Path(__file__).parents[2]
PACKAGES = sorted({".".join(p.relative_to(ROOT).parts[1:-2]) for p in ROOT.glob("*/ingo_*/**/wording/*en.toml")})


@pytest.mark.parametrize("package", PACKAGES)
def test_every_sentence_is_in_every_locale_and_can_be_filled_in(package):
    english, *others = ({k.removesuffix("_one") for k in Catalogue(package).sentences(locale)} for locale in LOCALES)
    assert english
    assert all(keys == english for keys in others)
    for locale in LOCALES:
        for sentence in Catalogue(package).sentences(locale).values():
            assert all(name != "" for _, name, _, _ in Formatter().parse(sentence))


def test_every_category_has_a_label_in_every_locale():
    assert all(set(category.labels) == set(LOCALES) for category in CATEGORIES.values())


def test_an_error_keeps_its_translations_between_processes():
    error = pickle.loads(pickle.dumps(IngoError(say("term.matches_all", term="/{x}*/"))))
    assert str(error) == "the pattern /{x}*/ matches every message"
    assert translate(error, "ja") == "/{x}*/ はすべての投稿に一致します"
    assert translate(IngoError("plain"), "ja") == "plain"
