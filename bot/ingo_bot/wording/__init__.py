"""Everything the bot says, from the catalogues beside this file."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from ingo_bot.clock import DAY, HOUR, MINUTE
from ingo_bot.events import Language
from ingo_lexicon.errors import IngoError

LANGUAGES: tuple[Language, ...] = get_args(Language)
_ZONES = {"en": UTC, "ja": timezone(timedelta(hours=9), "JST")}


@cache
def catalogue(language: Language) -> Mapping[str, str]:
    return dict(_flatten(tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flatten(value, f"{prefix}{key}.")


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language

    def __call__(self, key: str, /, **values: object) -> str:
        """The sentence for `key`, or for `key_one` where there is one and `count` is 1. A `reason` may be an error."""
        sentences = catalogue(self.language)
        singular = sentences.get(f"{key}_one") if values.get("count") == 1 else None
        if self.language == "ja" and isinstance(reason := values.get("reason"), IngoError):
            values["reason"] = reason.japanese or reason
        return (singular or sentences[key]).format(**values)

    def name(self, kind: str, value: object) -> str:
        """A category, mode or the like. One from a community's own lexicon file stays as it was written."""
        return catalogue(self.language).get(f"{kind}.{value}", str(value))

    def duration(self, minutes: int) -> str:
        unit, size = next(
            (u, s) for u, s in (("days", DAY), ("hours", HOUR), ("minutes", MINUTE)) if minutes * MINUTE % s == 0
        )
        return self(f"duration.{unit}", count=minutes * MINUTE // size)

    def time(self, seconds: float) -> str:
        return f"{datetime.fromtimestamp(seconds, _ZONES[self.language]):%Y-%m-%d %H:%M %Z}"

    def join(self, items: Iterable[str]) -> str:
        return self("comma").join(items)


def translations(key: str, /, **values: object) -> dict[Language, str]:
    return {language: Wording(language)(key, **values) for language in LANGUAGES}
