from zoneinfo import ZoneInfo

import pytest

from files.reading import TIME
from ingo_lexicon.errors import IngoError
from ingo_plugins.readers import DateOrder
from ingo_plugins.readers.dates import parse_time


@pytest.mark.parametrize(
    "written",
    [
        *("2024-01-31 09:30", "2024/1/31 9:30", "1/31/2024 9:30 AM", "31.01.2024 09:30", "31 Jan 2024 09:30"),
        *("Wed, 31 Jan 2024 18:30:00 +0900", "2024-01-31 18:30 JST", "20240131T093000Z", " 2024-01-31 09:30 UTC "),
        *(
            "2024年1月31日 9時30分",
            "２０２４年１月３１日(水) ９:３０",
            "2024/1/31 午前9:30",
            "2024/1/31 午後6:30 +0900",
        ),
        *(1706693400, 1706693400000, "1706693400.000000", "45322.3958333"),
    ],
)
def test_dates(written):
    assert parse_time(written) == TIME


def test_the_order_of_a_date_can_be_given():
    days = [str(parse_time("01/02/03", order).date()) for order in DateOrder]
    assert days == ["2003-02-01", "2003-01-02", "2001-02-03"]
    assert parse_time("2024/1/2", DateOrder.DAY_FIRST).month == 1


@pytest.mark.parametrize("written", ["noon", 7, "2024-13-45", "2024-01-31 09:30 IST", "2024/1/31 09:30 +9900"])
def test_no_date_is_guessed(written):
    with pytest.raises(IngoError):
        parse_time(written)


@pytest.mark.parametrize(
    "written",
    ["09:30", "9:30:15.2", "9:30 PM", "午後9:30", "21時30分", "125:07", "-0:05", 0.375, "1/31 9:30", "1月31日"],
)
def test_a_time_without_a_full_date_is_none(written):
    assert parse_time(written) is None


def test_a_zone_is_assumed_where_none_is_named_and_converted_to_elsewhere():
    tokyo = ZoneInfo("Asia/Tokyo")
    for written in ("2024-01-31 18:30", "2024/1/31 18:30", "45322.7708333", "2024-01-31T09:30Z", 1706693400):
        assert str(parse_time(written, zone=tokyo)) == "2024-01-31 18:30:00+09:00"
