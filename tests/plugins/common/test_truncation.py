from hypothesis import given
from hypothesis import strategies as st

from ingo_bot.cards import Quote
from ingo_plugins.common.truncation import ELLIPSIS, excerpt


@given(
    st.text("abc ", max_size=300),
    st.lists(st.tuples(st.integers(-5, 310), st.integers(-5, 310)), max_size=5),
    st.integers(10, 320),
)
def test_an_excerpt_keeps_to_its_room_and_marks_only_the_marks(text, marks, limit):
    marked = [any(start <= at < end for start, end in marks) for at in range(len(text))]
    cased = "".join(letter.upper() if is_marked else letter for letter, is_marked in zip(text, marked, strict=True))
    found = excerpt(Quote(cased, tuple(marks)), limit)
    assert all(run == (run.upper() if is_marked else run.lower()) for run, is_marked in found)
    shown = "".join(run for run, _ in found)
    assert shown == cased if len(text) <= limit else len(shown.replace(ELLIPSIS, "")) <= limit


def test_a_hit_longer_than_the_room_keeps_both_ends():
    assert excerpt(Quote(f"say w{'.' * 100}d ok", ((4, 106),)), 10) == [
        ("…", False),
        ("w....…....d", True),
        ("…", False),
    ]
