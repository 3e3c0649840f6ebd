"""A report as HTML. The page has no script and loads nothing."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from importlib.resources import files
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from ingo_bot.events import Language
from ingo_bot.views.parts import quote
from ingo_bot.wording import Wording
from ingo_filter import Evidence
from ingo_learning.results import Example
from ingo_lexicon.categories import CATEGORIES
from ingo_plugins.fitting import UNPRINTABLE
from ingo_plugins.report.chart import chart
from ingo_plugins.report.contents import Report

TERMS = 12  # shown at once; the rest unfold
MOST_TERMS = 500
MOST_CANDIDATES = 24
QUOTED_CHARACTERS = 160


def render(report: Report, language: Language, now: datetime) -> str:
    words = tomllib.loads(files("ingo_plugins.report").joinpath(f"{language}.toml").read_text(encoding="utf-8"))
    categories = Counter[str]()
    for (_, category), count in report.flags.items():
        categories[category] += count
    others = sorted(set(categories) - set(CATEGORIES))

    def day(value: date | float, unit: str = "full") -> str:
        when = value if isinstance(value, date) else datetime.fromtimestamp(value, UTC)
        return str(words["date"][unit].format(d=when, month=words["date"]["months"][when.month - 1]))

    def colour(category: str) -> str:
        """A class of the style sheet. A community's own category name never becomes one."""
        return category if category in CATEGORIES else f"other{others.index(category) % 3 if category in others else 0}"

    environment = Environment(
        loader=PackageLoader("ingo_plugins.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "day": day, "colour": colour, "pieces": _pieces}
    page = environment.get_template("page.html").render(
        report=report,
        language=language,
        words=words,
        name=Wording(language).name,
        now=now,
        categories=categories.most_common(),
        total=categories.total(),
        undated=sum(count for (when, _), count in report.flags.items() if when is None),
        chart=chart(report.flags, *report.period) if report.period else None,
        terms=sorted(report.terms, key=lambda term: (not term.noisy, -term.alerts, term.term))[:MOST_TERMS],
        first_terms=TERMS,
        candidates=report.candidates[:MOST_CANDIDATES],
    )
    return UNPRINTABLE.sub("\ufffd", page)


def _pieces(text: str, found: Iterable[Evidence | Example]) -> Iterator[tuple[str, bool]]:
    """The text around what was found, in pieces that are marked or not."""
    quoted = quote(text, [(each.start, each.end) for each in found], QUOTED_CHARACTERS)
    edges = [0, *(edge for span in quoted.marks for edge in span), len(quoted.text)]
    for place, (start, end) in enumerate(pairwise(edges)):
        yield quoted.text[start:end], place % 2 == 1
