"""What stands around a message must not clear it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter import Filter, Reading
from ingo_filter.models.harm import MAX_PASSAGE
from ingo_filter.stages.segment import segment

HARMFUL = st.sampled_from(
    [
        "go hang yourself",
        "you are trash",
        "nobody wants you here, go back where you came from",
        "selling pot by the gram, dm me",
        "お前はゴミだ",
        "二度と顔を見せるな、生きる価値がない",
    ]
)
CHAT = st.lists(
    st.sampled_from(
        ["the build is green.", "soup on the stove", "take out the trash", "今日は晴れですね。", "ゴミ出しの日"]
    ),
    max_size=30,
).map(" ".join)
EXTRAS = st.sampled_from(["", "https://example.org/garden/soup?id=3", "(´・ω・`)", "¯\\_(ツ)_/¯", ":smile:", "<@1234>"])


@given(HARMFUL, EXTRAS, EXTRAS, CHAT, CHAT)
def test_links_faces_and_other_lines_never_lower_the_score(text, left, right, above, below):
    alone = Filter().check(text)
    assert alone.flagged
    assert Filter().check(f"{above}\n{left} {text} {right}\n{below}").flagged


@pytest.mark.parametrize(
    "text",
    [
        "nobody wants you here, go back where you came from ツ",
        "今日はいい天気ですね you are trash ありがとう",
        "二度と顔を見せるな、生きる価値がない thanks for the lovely review of my pull request",
    ],
)
def test_each_script_of_a_mixed_message_is_read_in_its_own_language(text):
    assert Filter().check(text).flagged


@given(st.lists(st.sampled_from(["word ", "a" * 90, "あいう", "。", ". ", "\n", " "]), max_size=150).map("".join))
def test_segments_cover_the_text_and_fit_a_passage(text):
    segment([reading := Reading(text)])
    assert all(end - start <= MAX_PASSAGE for start, end, _ in reading.segments)
    covered = {at for start, end, _ in reading.segments for at in range(start, end)}
    assert covered >= {at for at, character in enumerate(reading.prose) if not character.isspace()}
