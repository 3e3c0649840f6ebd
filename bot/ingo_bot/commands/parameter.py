"""A command's parameter, and how what was typed for it is converted."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from ingo_bot.commands.call import Call
from ingo_bot.errors import Refusal
from ingo_bot.views.parts import shorten
from ingo_bot.wording import Wording
from ingo_lexicon.catalogue import LOCALES
from ingo_lexicon.terms import Severity

_MINUTES = {"m": 1, "h": 60, "d": 1440, "分": 1, "時間": 60, "日": 1440}
_DURATION = re.compile(rf"(\d{{1,6}})({'|'.join(_MINUTES)})")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Literal["text", "number", "user", "role", "channel", "file"] = "text"
    required: bool = False
    choices: tuple[str, ...] = ()
    most: int = 4000  # the largest number, or the longest text
    spaced: bool = False  # on a typed line, it may be several words without quotes
    named: bool = False  # on a typed line, it is given only as `name:value`
    duration: bool = False  # text such as 10m, 1h or 7d, which is converted to minutes, up to `most`
    complete: Callable[[Call], Awaitable[Iterable[str]]] | None = None

    def convert(self, given: str | bytes) -> str | bytes | int:
        """The value for the handler. Raises Refusal."""
        if isinstance(given, bytes):
            return given
        if self.choices:
            if (choice := self.choice(given)) is None:
                raise Refusal("bad_choice", option=self.name, value=shorten(given), choices=", ".join(self.choices))
            return choice
        if self.duration:
            if (minutes := parse_duration(given)) is None or minutes > self.most:
                raise Refusal("bad_duration", option=self.name, days=self.most // _MINUTES["d"])
            return minutes
        if self.kind == "number":
            digits = plain(given).removeprefix("#")
            if not (digits.isdecimal() and len(digits) < 19 and 1 <= int(digits) <= self.most):
                raise Refusal("bad_number", option=self.name, most=self.most)
            return int(digits)
        if len(given) > self.most:
            raise Refusal("too_long", option=self.name, most=self.most)
        return given.strip()

    def choice(self, given: str) -> str | None:
        """The choice that a word stands for: its own name, or its label in any locale."""
        for choice in self.choices:
            if plain(given) in (choice, *(plain(Wording(locale).name(self.name, choice)) for locale in LOCALES)):
                return choice
        return None


PAGE = Parameter("page", "number", most=10**6)
SEVERITY = Parameter("severity", choices=tuple(map(str, Severity)))


def parse_duration(text: str) -> int | None:
    """The minutes in `10m`, `1h`, `7d` or the same in Japanese."""
    match = _DURATION.fullmatch(plain(text))
    return int(match[1]) * _MINUTES[match[2]] if match else None


def plain(word: str) -> str:
    """Without the differences of width and case that come from typing with a Japanese keyboard."""
    return unicodedata.normalize("NFKC", word).strip().lower()
