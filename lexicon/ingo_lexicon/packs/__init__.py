"""The built-in Japanese and English packs."""

import csv
from functools import cache
from pathlib import Path

import orjson

from ingo_lexicon.harm import HarmModel
from ingo_lexicon.matching import Matcher
from ingo_lexicon.screen import Screen
from ingo_lexicon.terms import Mode, Severity, Term

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "ja")


@cache
def pack_terms() -> tuple[Term, ...]:
    return tuple(term for language in LANGUAGES for term in language_terms(language))


def language_terms(language: str) -> list[Term]:
    terms = []
    for path in sorted((FOLDER / language).glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                severity = Severity[row["severity"].upper() or "LOW"]
                terms.append(Term(row["term"], row["category"], Mode(row["mode"]), severity, row["gloss"]))
    return terms


@cache
def pack_matcher() -> Matcher:
    return Matcher(pack_terms())


@cache
def pack_harm(language: str) -> HarmModel:
    stored = orjson.loads((FOLDER / language / "harm.json").read_bytes())
    return HarmModel(**stored | {"polarity": {item: tuple(value) for item, value in stored["polarity"].items()}})


@cache
def pack_screen(language: str) -> Screen:
    return Screen(**orjson.loads((FOLDER / language / "screen.json").read_bytes()))
