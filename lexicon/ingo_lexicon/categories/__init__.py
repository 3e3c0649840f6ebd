"""The built-in categories, one TOML file each in this folder."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from ingo_lexicon.terms import Severity


class Category(NamedTuple):
    name: str
    order: int  # its place in menus and tables
    family: Literal["trade", "abuse", "safety"]  # trade terms can be offers; abuse terms feed the harm score
    severity: Severity  # of a finding that has no term to give it one
    may_punish: bool  # whether a rule or a button may punish the writer
    automod: bool  # whether its terms may be sent to Discord's AutoMod
    labels: Mapping[str, str]  # by locale


def _load(path: Path) -> Category:
    fields = tomllib.loads(path.read_text(encoding="utf-8"))
    return Category(path.stem, severity=Severity[fields.pop("severity").upper()], **fields)


CATEGORIES = {
    c.name: c for c in sorted(map(_load, Path(__file__).parent.glob("*.toml")), key=lambda c: (c.order, c.name))
}
TRADE_CATEGORIES = tuple(name for name, category in CATEGORIES.items() if category.family == "trade")
ABUSE_CATEGORIES = tuple(name for name, category in CATEGORIES.items() if category.family == "abuse")


def category_named(name: str) -> Category:
    """The built-in category of this name, or the defaults for one of a community's own, labelled as it was written."""
    return CATEGORIES.get(name) or Category(name, len(CATEGORIES) + 1, "safety", Severity.LOW, True, True, {})
