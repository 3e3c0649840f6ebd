"""Wording in each language that ingo speaks. Every package keeps its sentences in TOML files and reads them here."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

Locale = Literal["en", "ja"]
LOCALES: tuple[Locale, ...] = get_args(Locale)


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The sentences in a package's `wording/` folder, in files named `en.toml` or `PART.en.toml` for each locale."""

    package: str

    def __call__(self, key: str, /, **values: object) -> "Phrase":
        """The sentence under a dotted key, to be filled with `values` once the reader's locale is known."""
        return Phrase(self, key, values)

    def sentences(self, locale: Locale) -> Mapping[str, str]:
        """Every sentence in a locale, by its dotted key."""
        return _load(self.package, locale)


@dataclass(frozen=True, slots=True)
class Phrase:
    """A sentence that is not yet in any locale. `str` gives it in English."""

    catalogue: Catalogue
    key: str
    values: Mapping[str, object]

    def translate(self, locale: Locale) -> str:
        """Fill in the sentence, or its `_one` form if `count` is 1. Phrases and errors in it are translated."""
        sentences = self.catalogue.sentences(locale)
        singular = sentences.get(f"{self.key}_one") if self.values.get("count") == 1 else None
        values = {
            name: translate(v, locale) if isinstance(v, Phrase | Exception) else v for name, v in self.values.items()
        }
        return (singular or sentences[self.key]).format(**values)

    def __str__(self) -> str:
        return self.translate("en")


def translate(text: Phrase | Exception | str, locale: Locale) -> str:
    """A phrase, or an error that was raised with one, in a locale. Anything else is returned as it reads."""
    if isinstance(text, Exception) and text.args and isinstance(text.args[0], Phrase):
        text = text.args[0]
    return text.translate(locale) if isinstance(text, Phrase) else str(text)


@cache
def _load(package: str, locale: Locale) -> dict[str, str]:
    parts = [part for part in (files(package) / "wording").iterdir() if f".{part.name}".endswith(f".{locale}.toml")]
    return {key: text for part in parts for key, text in _flatten(tomllib.loads(part.read_text(encoding="utf-8")))}


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flatten(value, f"{prefix}{key}.")
