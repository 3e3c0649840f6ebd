from hypothesis import given
from hypothesis import strategies as st

from ingo_bot.views.parts import quote


@given(st.text("ab", min_size=1, max_size=80), st.data())
def test_a_quote_keeps_its_first_hit_and_its_marks_are_ordered(text, data):
    spans = data.draw(st.lists(st.tuples(*[st.integers(0, len(text))] * 2).map(sorted), min_size=1))
    shown = quote(text, spans, limit=20)
    edges = [edge for mark in shown.marks for edge in mark]
    assert edges == sorted(set(edges))
    assert len(shown.text) <= 22
    hit = text[slice(*spans[0])][:20]
    assert not hit or any(hit in shown.text[slice(*mark)] for mark in shown.marks)
