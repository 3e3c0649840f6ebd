"""Everything the bot says. Each part of the bot has a `PART.en.toml` and a `PART.ja.toml` in this folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from ingo_bot.clock import DAY, HOUR, MINUTE
from ingo_lexicon.catalogue import LOCALES, Catalogue, Locale
from ingo_lexicon.categories import CATEGORIES

phrase = Catalogue("ingo_bot")


@dataclass(frozen=True, slots=True)
class Wording:
    """Formats sentences, names, durations and times for one reader."""

    language: Locale
    zone: tzinfo = UTC

    def __call__(self, key: str, /, **values: object) -> str:
        return phrase(key, **values).translate(self.language)

    def name(self, kind: str, value: object) -> str:
        """The label of a category, mode or other choice, or the value itself if it has none."""
        labels = CATEGORIES[str(value)].labels if kind == "category" and value in CATEGORIES else {}
        return labels.get(self.language) or phrase.sentences(self.language).get(f"{kind}.{value}", str(value))

    def duration(self, minutes: int) -> str:
        """In the largest unit that divides it."""
        units = ("days", DAY), ("hours", HOUR), ("minutes", MINUTE)
        unit, size = next((unit, size) for unit, size in units if minutes * MINUTE % size == 0)
        return self(f"duration.{unit}", count=minutes * MINUTE // size)

    def time(self, seconds: float) -> str:
        return f"{datetime.fromtimestamp(seconds, self.zone):%Y-%m-%d %H:%M %Z}"

    def join(self, items: Iterable[str]) -> str:
        return self("comma").join(items)


def translations(key: str, /, **values: object) -> dict[Locale, str]:
    """A sentence in every locale."""
    return {locale: phrase(key, **values).translate(locale) for locale in LOCALES}
