"""A report as one HTML page, which loads nothing and runs only its own script."""

import base64
import hashlib
from datetime import date, datetime
from importlib.resources import files

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined

from ingo_bot.views.parts import quote
from ingo_bot.wording import Wording
from ingo_learning.results import Example, Suggestion
from ingo_lexicon.catalogue import Catalogue, Locale
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.formats.sheets import format_csv
from ingo_plugins.report.chart import chart
from ingo_plugins.report.contents import Report
from ingo_plugins.report.counts import count_flags
from ingo_plugins.report.listing import list_flags, pieces, printable

EXAMPLE_CHARACTERS = 160  # set by hand
COLOURS = 14  # the classes c0 and up in page.css

_CATALOGUE = Catalogue("ingo_plugins.report")


def render(report: Report, language: Locale, now: datetime) -> str:
    """The report as an HTML page, dated `now`."""
    wording, counts = Wording(language), count_flags(report)
    found = {name for flag in report.flags for name in flag.categories}
    found.update(candidate.suggestion.category for candidate in report.candidates)
    # By number, so that a community's own category name never becomes a class.
    colours = {name: f"c{place % COLOURS}" for place, name in enumerate([*CATEGORIES, *sorted(found - {*CATEGORIES})])}

    def say(key: str, /, **values: object) -> str:
        return _CATALOGUE(key, **values).translate(language)

    def day(value: date | float, unit: str = "full") -> str:
        when = value if isinstance(value, date) else datetime.fromtimestamp(value, report.zone)
        return say(f"date.{unit}", d=when, month=say(f"month.{when.month}"))

    listing = list_flags(report, wording) | {
        "categories": [
            (printable(name), printable(wording.name("category", name)), colours[name]) for name in sorted(found)
        ],
        "words": {key[7:]: text for key, text in _CATALOGUE.sentences(language).items() if key.startswith("script.")},
        "zone": str(report.zone),
    }
    script, style = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.js", "page.css"))
    environment = Environment(
        loader=PackageLoader("ingo_plugins.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "day": day,
        "colour": colours.__getitem__,
        "pieces": _example_pieces,
        "lexicon_row": _lexicon_row,
    }
    return environment.get_template("page.html").render(
        report=report,
        counts=counts,
        chart=chart(counts.days, *report.period) if report.period else None,
        undated=sum(count for (when, _), count in counts.days.items() if when is None),
        listing=listing,
        data=orjson.dumps(listing).decode().replace("<", "\\u003c"),  # so that no text can end its element
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; base-uri 'none'; "
        "form-action 'none'; require-trusted-types-for 'script'",
        language=language,
        say=say,
        own=lambda key, **values: say(f"{report.kind}.{key}", **values),
        name=wording.name,
        now=now.astimezone(report.zone),
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _example_pieces(example: Example) -> list[str]:
    return pieces(quote(example.text, [(example.start, example.end)], EXAMPLE_CHARACTERS))


def _lexicon_row(found: Suggestion) -> str:
    return "".join(format_csv([(found.term, found.category, str(found.mode))])).strip()
