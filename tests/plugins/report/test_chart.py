from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from ingo_plugins.report.chart import chart


@given(st.dictionaries(st.integers(0, 3000), st.integers(1, 10**6), min_size=1, max_size=9))
def test_the_chart_holds_every_flag(counts):
    flags = {(date(2020, 1, 1) + timedelta(day), "drugs"): count for day, count in counts.items()}
    drawn = chart(flags, min(flags)[0], max(flags)[0])
    totals = [column.counts.total() for column in drawn.columns]
    assert sum(totals) == sum(counts.values())
    assert max(totals) <= drawn.ticks[0]
    assert len(drawn.columns) <= 70
