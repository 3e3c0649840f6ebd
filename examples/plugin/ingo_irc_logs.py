"""A reader: IRC logs, with lines such as `2024-01-31 09:30 <ann> hello`."""

import re
from collections.abc import Iterator

from ingo_bot.hooks import hookimpl
from ingo_plugins.readers import Reader, Row, Source

LINE = re.compile(r"(?P<time>\S+ \S+) <(?P<user>\S+)> (?P<text>[^\r\n]*)")


def read(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.text.lines(), 1):
        if match := LINE.match(line):
            yield number, match.groupdict() | {"channel": source.path.stem}


@hookimpl
def ingo_readers() -> list[Reader]:
    return [Reader("IRC log", lambda source: source.suffix == ".irc", read)]
