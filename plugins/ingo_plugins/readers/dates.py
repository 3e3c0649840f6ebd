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
_DAY_AND_CLOCK = re.compile(r"(\d+[/.-]\d+[/.-]\d+) (\d\d?):(\d\d)(?::(\d\d))?")
_ZONES = {"JST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


def parse_time(value: object, order: DateOrder | None = None) -> datetime | None:
    """ISO 8601, a written date, Unix time or Excel's day count. A time with no zone is taken as UTC."""
    try:
        if type(value) is str and len(value) > 4 and value[4] == "-":
            try:
                time = datetime.fromisoformat(value)
            except ValueError:
                time = _from_text(value.strip()[:100], order)
        elif value is None or value != value or not (text := str(value).strip()):
            return None
        else:
            time = _from_number(float(text)) if _NUMBER.fullmatch(text) else _from_text(text[:100], order)
        if not 1970 <= time.year < 3000:  # such as a time of day alone
            raise ValueError
    except (ValueError, ArithmeticError):
        raise IngoError(f"{str(value)[:40]!r} is not a date: write it like 2024-01-31 09:30") from None
    return time if time.tzinfo else datetime.combine(time, time.time(), UTC)


def _from_number(number: float) -> datetime:
    if 20_000 < number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 1e10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


def _from_text(text: str, order: DateOrder | None) -> datetime:
    """dateutil is slow, so for a sheet's usual times it reads each day only once."""
    if not (match := _DAY_AND_CLOCK.fullmatch(text)):
        return _parse_any_order(text, order)
    day, hour, minute, second = match.groups("0")
    return _parse_any_order(day, order).replace(hour=int(hour), minute=int(minute), second=int(second))


@lru_cache(maxsize=1024)
def _parse_any_order(text: str, order: DateOrder | None) -> datetime:
    text = re.sub(r"(午[前後])\s*([\d:時分秒]+)", r" \2 \1", unicodedata.normalize("NFKC", text))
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
    if abs(seconds or 0) >= 86_400:
        raise ValueError
    return _ZONES[zone] * 3600 if zone and seconds is None else seconds


@cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    class WithJapanese(parserinfo):
        JUMP = [*parserinfo.JUMP, "年", "月", "日", "(", ")", *"火水木金土"]  # noqa: RUF012
        AMPM = [("am", "午前"), ("pm", "午後")]  # noqa: RUF012
        HMS = [(*names, mark) for names, mark in zip(parserinfo.HMS, "時分秒", strict=True)]  # type: ignore[misc]  # noqa: RUF012

    return parser(WithJapanese())
