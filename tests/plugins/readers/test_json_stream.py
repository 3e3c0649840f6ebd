import json

from hypothesis import given
from hypothesis import strategies as st

from ingo_plugins.readers.json_stream import JsonStream

values = st.recursive(
    st.none()
    | st.integers(-(2**62), 2**62)
    | st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(values, max_size=4), st.integers(1, 9))
def test_json_may_be_cut_anywhere(items, size):
    text = json.dumps(items, indent=1)
    stream = JsonStream("a", [text[at : at + size] for at in range(0, len(text), size)])
    assert [stream.value() for _ in stream.items() for _ in stream.items()] == items


def test_each_object_is_on_its_line():
    stream = JsonStream("a", ['[\n {"a": "{"},\n\n {\n  "b": {}\n }, {"c"', ": 1}\n]"])
    found = [(line, stream.value()) for _ in stream.items() for line in stream.items()]
    assert found == [(2, {"a": "{"}), (4, {"b": {}}), (6, {"c": 1})]
