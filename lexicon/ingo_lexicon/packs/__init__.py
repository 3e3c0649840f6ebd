"""The built-in packs: a folder for each language, with its terms as CSV and its learned weights as JSON."""

import csv
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from ingo_lexicon.categories import category_named
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.matching import Matcher
from ingo_lexicon.terms import Mode, Severity, Term

FOLDER = Path(__file__).parent


@cache
def pack_terms() -> tuple[Term, ...]:
    """The terms of every language's pack."""
    return tuple(term for language in LANGUAGES for term in language_terms(language))


def language_terms(language: str) -> list[Term]:
    """The terms of one language's pack. A row with no severity takes its category's."""
    terms = []
    for path in sorted((FOLDER / language).glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                given = row["severity"].upper()
                severity = Severity[given] if given else category_named(row["category"]).severity
                terms.append(Term(row["term"], row["category"], Mode(row["mode"]), severity, row["gloss"]))
    return terms


@cache
def pack_matcher() -> Matcher:
    """The matcher for all the packs, which every filter in the process shares."""
    return Matcher(pack_terms())


def pack_weights(language: str, name: str) -> Any:
    """The contents of a pack's NAME.json, or None if the pack has only terms."""
    path = FOLDER / language / f"{name}.json"
    return orjson.loads(path.read_bytes()) if path.exists() else None
