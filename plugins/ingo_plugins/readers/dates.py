"""Times as programs and spreadsheets write them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from dateutil.parser import parser

_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NO_DATE = datetime(1, 1, 1)  # noqa: DTZ001
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{13}|\d{16}|\d{19})(\.\d*)?")  # other lengths are dates, like 20240131
_ZONES = {"JST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


def parse_time(value: object, order: DateOrder | None = None) -> datetime | None:
    """ISO 8601, a written date, Unix time or Excel's day count. A time with no zone is taken as UTC."""
    text = str(value).strip()
    if value is None or not text:
        return None
    try:
        if _NUMBER.fullmatch(text):
            return _counted(float(text))
        try:
            time = datetime.fromisoformat(text)
        except ValueError:
            time = _written(unicodedata.normalize("NFKC", text[:100]), order)
        if not 1970 <= time.year < 3000:  # such as a time of day alone
            raise ValueError
        time.utcoffset()  # raises for an offset of a day or more
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, OSError):
        raise IngoError(f"{text[:40]!r} is not a date: write it like 2024-01-31 09:30") from None


def _counted(number: float) -> datetime:
    if 20_000 < number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 1e10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


@lru_cache(maxsize=1024)
def _written(text: str, order: DateOrder | None) -> datetime:
    if text[:4].isdecimal():
        order = DateOrder.YEAR_FIRST
    readings = {
        _parser().parse(
            text,
            _NO_DATE,
            dayfirst=each is DateOrder.DAY_FIRST,
            yearfirst=each is DateOrder.YEAR_FIRST,
            tzinfos=_offset,
        )
        for each in ([order] if order else DateOrder)
    }
    if len(readings) > 1:
        days = " or ".join(sorted(f"{time.day} {time:%B %Y}" for time in readings))
        raise IngoError(f"{text!r} could be {days}: say which with --dates {'|'.join(DateOrder)}")
    return readings.pop()


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None and zone not in _ZONES:
        raise IngoError(f"the time zone {zone} is unknown or ambiguous: write it as an offset, like +09:00")
    return _ZONES[zone] * 3600 if zone and seconds is None else seconds


@cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    class WithJapanese(parserinfo):
        JUMP = [*parserinfo.JUMP, "年", "月", "日", "(", ")", *"火水木金土"]  # noqa: RUF012
        HMS = [(*names, mark) for names, mark in zip(parserinfo.HMS, "時分秒", strict=True)]  # type: ignore[misc]  # noqa: RUF012

    return parser(WithJapanese())
