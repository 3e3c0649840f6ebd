"""Read a command typed as one line, as on Slack: `add "ice cream" drugs mode:context`."""

import re
from collections.abc import Callable, Mapping

from ingo_bot.commands.command import Command
from ingo_bot.commands.parameter import Parameter, parse_duration, plain
from ingo_bot.errors import Refusal
from ingo_bot.views.parts import shorten

# Turns a mention into an id, or a path into the file's bytes.
Resolve = Callable[[str, str], str | bytes]

_WORD = re.compile(
    r"""(?:(?P<name>[a-z]+)[:=：]\s*)?
    (?: "(?P<a>[^"]*)" | [“”](?P<b>[^“”]*)[“”] | 「(?P<c>[^「」]*)」 | (?P<d><[^<>]*>(?!\S) | /[^/]+/(?!\S) | \S+) )""",
    re.VERBOSE,
)
_SIGILS = {"#": "channel", "@&": "role", "!subteam": "role", "@": "user"}


def find_command(line: str, commands: Mapping[str, Command]) -> tuple[Command, str]:
    """The command that a line names, and the rest of the line."""
    for length in (2, 1):
        words = line.split(maxsplit=length)
        if (name := plain(" ".join(words[:length]))) in commands:
            return commands[name], "".join(words[length:])
    typed = plain(line)
    if fallback := commands.get(f"{typed} show" if typed else "help"):
        return fallback, ""
    raise Refusal("no_command", name=shorten(line))


def parse(command: Command, rest: str, resolve: Resolve) -> dict[str, str | bytes]:
    by_name = {parameter.name: parameter for parameter in command.parameters}
    typed = [parameter for parameter in command.parameters if parameter.kind != "file"]
    takes_all = len(typed) == 1 and _is_free_text(typed[0])
    if takes_all and not any(rest.startswith(f"{name}:") for name in by_name if name != typed[0].name):
        text = rest.removeprefix(f"{typed[0].name}:").strip()
        whole = _WORD.fullmatch(text)
        return {typed[0].name: _value(whole) if whole and not whole["name"] else text}
    given: dict[str, str] = {}
    loose = []
    for word in _WORD.finditer(rest):
        if word["name"] in by_name:
            given[word["name"]] = _value(word)
        else:
            loose.append(word[0] if word["name"] else _value(word))
    for value in loose:
        if typed and (last := typed[-1]).spaced and last.name in given:  # a closing text takes all that follows
            given[last.name] += f" {value}"
        elif parameter := _place(value, [p for p in typed if p.name not in given and not p.named], first=not given):
            given[parameter.name] = value
        elif parameter := next((p for p in typed if p.spaced and p.name in given), None):
            given[parameter.name] += f" {value}"
        else:
            raise Refusal("stray_word", word=shorten(value), usage=command.usage)
    return {
        name: value if by_name[name].kind in ("text", "number") else resolve(by_name[name].kind, value)
        for name, value in given.items()
    }


def _value(word: re.Match[str]) -> str:
    return "".join(word[group] or "" for group in "abcd")


def _is_free_text(parameter: Parameter) -> bool:
    return parameter.kind == "text" and not (parameter.choices or parameter.duration)


def _place(value: str, unfilled: list[Parameter], *, first: bool) -> Parameter | None:
    """The parameter that a word without a name is meant for."""
    sigil = next((kind for sigil, kind in _SIGILS.items() if value.removeprefix("<").startswith(sigil)), None)
    tests: tuple[Callable[[Parameter], bool], ...] = (
        lambda p: p.required and (_is_free_text(p) or p.kind == "user"),
        lambda p: p.choice(value) is not None,
        lambda p: p.kind == sigil,
        lambda p: p.kind == "number" and plain(value).removeprefix("#").isdecimal(),
        lambda p: p.duration and parse_duration(value) is not None,
        # A mistyped choice must not end up as some later text, such as a gloss.
        lambda p: p is unfilled[0] and (first or p.required),
        lambda p: p.spaced,
        lambda p: p.kind in ("user", "role", "channel"),
    )
    return next((parameter for test in tests for parameter in unfilled if test(parameter)), None)
