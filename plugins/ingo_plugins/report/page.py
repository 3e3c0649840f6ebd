"""A report as HTML. The page has no script and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from ingo_bot.views.parts import quote
from ingo_bot.wording import Wording
from ingo_filter import Evidence
from ingo_learning.results import Example
from ingo_lexicon.catalogue import Catalogue, Locale
from ingo_lexicon.categories import CATEGORIES, category_named
from ingo_plugins.fitting import UNPRINTABLE
from ingo_plugins.report.chart import chart
from ingo_plugins.report.contents import Report

# Set by hand, to keep the page short.
FIRST_TERMS = 12  # shown at once; the rest are folded away
MAX_TERMS = 500
MAX_CANDIDATES = 24
QUOTED_CHARACTERS = 160

_CATALOGUE = Catalogue("ingo_plugins.report")


def render(report: Report, language: Locale, now: datetime) -> str:
    """The report as an HTML page. Timestamps are shown in the time zone of `now`."""

    def say(key: str, /, **values: object) -> str:
        return _CATALOGUE(key, **values).translate(language)

    categories = Counter[str]()
    for (_, category), count in report.flags.items():
        categories[category] += count
    others = sorted(set(categories) - set(CATEGORIES))

    def day(value: date | float, unit: str = "full") -> str:
        when = value if isinstance(value, date) else datetime.fromtimestamp(value, now.tzinfo)
        return say(f"date.{unit}", d=when, month=say(f"month.{when.month}"))

    def label(category: str) -> str:
        return category_named(category).labels.get(language) or Wording(language).name("category", category)

    def colour(category: str) -> str:
        """The CSS class of a category. A community's own category name is never used as one."""
        return category if category in CATEGORIES else f"other{others.index(category) % 3 if category in others else 0}"

    environment = Environment(
        loader=PackageLoader("ingo_plugins.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "day": day, "label": label, "colour": colour, "pieces": _pieces}
    page = environment.get_template("page.html").render(
        report=report,
        language=language,
        say=say,
        own=lambda key, **values: say(f"{report.kind}.{key}", **values),
        name=Wording(language).name,
        now=now,
        categories=categories.most_common(),
        total=categories.total(),
        undated=sum(count for (when, _), count in report.flags.items() if when is None),
        chart=chart(report.flags, *report.period) if report.period else None,
        terms=sorted(report.terms, key=lambda term: (not term.noisy, -term.alerts, term.term))[:MAX_TERMS],
        first_terms=FIRST_TERMS,
        candidates=report.candidates[:MAX_CANDIDATES],
    )
    return UNPRINTABLE.sub("\ufffd", page)


def _pieces(text: str, found: Iterable[Evidence | Example]) -> Iterator[tuple[str, bool]]:
    """Cut the text around the findings, and yield (piece, whether it is highlighted)."""
    quoted = quote(text, [(each.start, each.end) for each in found], QUOTED_CHARACTERS)
    edges = [0, *(edge for span in quoted.marks for edge in span), len(quoted.text)]
    for place, (start, end) in enumerate(pairwise(edges)):
        yield quoted.text[start:end], place % 2 == 1
