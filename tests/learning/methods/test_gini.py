import subprocess
import sys
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_learning.methods.gini import deviation, standard_words
from ingo_learning.profile import profile_words
from ingo_learning.results import WordProfile
from ingo_lexicon.message import Message
from learning.chats import ENGLISH, START, chat, known_terms


def test_deviations_follow_the_papers_steps():
    # "tea" is 1/2 of ann's words, 1/4 of bob's and none of cy's, which scale to 2/3, 1/3 and 0.
    # Gini = 2 * (1/3 + 2/3 + 1/3) / (2 * 1/3 * 9) = 4/9.
    # By day it is 2/6 and 0/2, so Gini = 1/2. By channel it is 1/4 and 1/4, so Gini = 0.
    messages = [
        Message("tea now", user="ann", channel="a", time=START),
        Message("tea is very hot", user="bob", channel="b", time=START),
        Message("good night", user="cy", channel="a", time=START.replace(day=2)),
    ]
    (tea,) = profile_words(messages, ["Tea"], [])
    assert (tea.by_user, tea.by_day, tea.by_channel) == pytest.approx((log(9 / 5), log(2), 0))
    assert (tea.uses, tea.users, tea.trend) == (2, 2, (2, 0, 0, 0, 0, 0, 0, 0))


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(50, 99)), min_size=1).filter(lambda rows: rows[0][0]))
def test_deviation_agrees_with_the_pairwise_formula(rows):
    shares = [count / total for count, total in rows]
    gini = sum(abs(a - b) for a in shares for b in shares) / (2 * len(shares) * sum(shares))
    assert deviation(*np.array(rows).T) == pytest.approx(-log(1 - gini), abs=1e-9)


def circle_chat():
    return [m._replace(text=f"{m.text} blorp") if m.user in ("u1", "u2") else m for m in chat(ENGLISH)]


def test_a_standard_word_is_one_that_everybody_uses():
    assert standard_words(circle_chat(), ["soup", "blorp", "unseen"]) == {"soup"}
    assert standard_words([], ["soup"]) == set()


def test_words_are_ranked_by_how_standard_they_are():
    profiles = profile_words(circle_chat(), ["unseen", "blorp", "soup"], [])
    assert [(p.word, p.standard) for p in profiles] == [("soup", True), ("blorp", False), ("unseen", False)]


def test_neighbours_differ_between_the_bad_and_the_good_corpus():
    messages = chat(ENGLISH)
    messages += [
        m._replace(text=m.text.replace("zorbex", "walnut") + " quillon") for m in messages if "zorbex" in m.text
    ]
    (walnut,) = profile_words(messages, ["walnut"], known_terms(ENGLISH))
    assert {"zorbex", "vantrix"} & set(walnut.bad_neighbours)
    assert {"soup", "pasta", "salad", "curry"} & set(walnut.good_neighbours)


def test_without_users_times_or_channels_there_are_no_deviations():
    (tea,) = profile_words([Message("tea")] * 3, ["tea"], [])
    assert (tea.uses, tea.users, tea.by_user, tea.by_day, tea.by_channel, tea.trend) == (3, None, None, None, None, ())


def test_a_word_of_no_message_has_an_empty_profile():
    assert profile_words([], ["tea"], []) == [WordProfile("tea")]


def test_a_profile_waits_for_no_training_library():
    script = "import sys, ingo_learning.profile; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "scipy", "gensim", "sklearn"} & set(loaded) == {"numpy"}


def test_messages_of_one_instant_have_no_trend():
    messages = [Message("tea now", time=START), Message("tea too", time=START.replace(microsecond=1))]
    assert profile_words(messages, ["tea"], [])[0].trend == ()
