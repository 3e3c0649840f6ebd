"""JSON too large to load, read one value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ingo_lexicon.formats.text import LONGEST_LINE, BadFile

_TOKEN = 20  # characters; a number or an escape this near the end of a block may go on in the next
_SPACE = re.compile(r"\s*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]")


def _mended(record: dict[str, Any]) -> dict[str, Any]:
    """Programs that cut a message short can leave half an emoji, which cannot be written out again."""
    for key, value in record.items():
        if type(value) is str and not value.isascii():
            record[key] = _HALF_CHARACTER.sub("\ufffd", value)
    return record


_DECODER = json.JSONDecoder(strict=False)
_MENDING_DECODER = json.JSONDecoder(object_hook=_mended, strict=False)


class Document:
    def __init__(self, name: str, blocks: Iterable[str], line: int = 1) -> None:
        self._name, self._blocks, self._text, self._at = name, iter(blocks), "", 0
        self._line, self._counted = line, 0

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """The next character that is not a space; none at the end."""
        while (mark := self._text[self._at : self._at + 1]).isspace() or (not mark and self._refill()):
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
        return mark

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                if _ESCAPED_HALF.search(self._text, self._at, end):
                    value, end = _MENDING_DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self._error("the JSON is nested too deeply") from None
            except json.JSONDecodeError as error:
                # Only a string fails far from the place where the text was cut.
                cut = len(self._text) - error.pos < _TOKEN or error.msg.startswith("Unterminated")
                if not (cut and self._refill()):
                    self._at = error.pos
                    raise self._error(f"this is not valid JSON ({error.msg.removesuffix(' at')})") from None
            except ValueError:
                raise self._error("a number has too many digits") from None
            else:
                if len(self._text) - end >= _TOKEN or not self._refill():
                    self._at = end
                    return value

    def items(self) -> Iterator[tuple[int, Any]]:
        """The values of the array that comes next, each with its line."""
        for _ in self._members("[", "]"):
            yield self.line(), self.value()

    def keys(self) -> Iterator[Any]:
        """The keys of the object that comes next. Read each one's value before asking for another."""
        for _ in self._members("{", "}"):
            key = self.value()
            self._expect(":")
            yield key

    def finish(self) -> None:
        if self.peek():
            raise self._error("more follows the end of the JSON")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self.peek() != closing:
            yield
            if (mark := self.peek()) == ",":
                self._at += 1
            elif mark != closing:
                self._expect(",")
        self._expect(closing)

    def _expect(self, mark: str) -> None:
        if (found := self.peek()) != mark:
            raise self._error(f"this is not valid JSON (expecting {mark!r})" if found else "the JSON is cut short")
        self._at += 1

    def _refill(self) -> bool:
        if len(self._text) - self._at > LONGEST_LINE:
            raise self._error(f"a record is over the limit of {LONGEST_LINE:,} characters")
        if block := next(self._blocks, ""):
            self.line()
            self._text, self._at, self._counted = self._text[self._at :] + block, 0, 0
        return bool(block)

    def _error(self, reason: str) -> BadFile:
        return BadFile(self._name, reason, self.line())
