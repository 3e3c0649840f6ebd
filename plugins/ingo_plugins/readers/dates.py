"""Times as programs and spreadsheets write them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from dateutil.parser import parser

_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_NO_DATE = datetime(1, 1, 1)  # noqa: DTZ001
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{13}|\d{16}|\d{19})(\.\d*)?")  # other lengths are dates, like 20240131
_DAY_AND_CLOCK = re.compile(r"(\d+[/.-]\d+[/.-]\d+) (\d\d?):(\d\d)(?::(\d\d))?")
_TIME_OF_DAY = re.compile(r"\s*(午[前後]|[AP]M)?\s*-?\d{1,3}[:：時](?!.*\d[/年-]\d+[/月-])", re.IGNORECASE)
_ELAPSED = re.compile(r"-?\d+:\d\d(:\d\d)?(\.\d+)?|0\.\d+")  # since midnight or a stream's start, or in Excel's days
_ZONES = {"JST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


def parse_time(value: object, order: DateOrder | None = None, zone: tzinfo | None = None) -> datetime | None:
    """Parse ISO 8601, a written date, Unix time or Excel's day count. A time without a full date gives None.

    A time with no zone is taken to be in `zone`, or else UTC. Any other is converted to `zone`, if that is given.
    """
    try:
        if type(value) is str and value[4:5] == "-":
            try:
                time = datetime.fromisoformat(value)
            except ValueError:
                time = _from_text(value.strip()[:100], order)
        elif value is None or value != value or not (text := str(value).strip()[:100]):
            return None
        elif _NUMBER.fullmatch(text):
            time = _from_number(float(text))
        elif _ELAPSED.fullmatch(text):
            return None
        else:
            time = _from_text(text, order)
            if time.year == _NO_DATE.year and not text.isdecimal():
                return None
        if not 1970 <= time.year < 3000:
            raise ValueError
    except (ValueError, ArithmeticError):
        advice = "write it like 2024-01-31 09:30, or leave times out with --time-column ''"
        raise IngoError(f"{str(value)[:40]!r} is not a date: {advice}") from None
    if time.tzinfo is None:
        return datetime.combine(time, time.time(), zone or UTC)
    return time.astimezone(zone) if zone else time


def is_time_of_day(value: object) -> bool:
    """Whether a value starts like 9:30 or 午前9時, and has no date after that."""
    return bool(_TIME_OF_DAY.match(str(value)[:100]))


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
    if len(readings) > 1 and not any(time.year == _NO_DATE.year for time in readings):
        days = " or ".join(sorted(f"{time.day} {time:%B %Y}" for time in readings))
        raise IngoError(f"{text!r} could be {days}: say which with --dates {'|'.join(DateOrder)}")
    return min(readings, key=lambda time: time.year)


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
