import pytest

from ingo_learning.methods.hada import is_codeword, matches
from ingo_learning.run import learn
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from learning.chats import ENGLISH, chat, known_terms

KNOWN = {"k1", "k2", "k3", "k4"}


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ({"w": ["k1", "x", "k2"]}, 2),
        ({"w": ["x"], "x": ["k1", "k2", "k3", "k4"]}, 1),  # 4/20 reaches 0.2
        ({"w": ["x"], "x": ["k1", "k2", "k3"]}, 0),
        ({"w": ["x"], "x": ["k1", "k2", "k3", "y"], "y": ["k1", "k2"]}, 1),  # y counts for x, with 2/10
        ({"w": ["x"], "x": ["k1", "k2", "k3", "y"], "y": ["k1", "z"], "z": ["k1", "k2"]}, 0),  # no fourth level
        ({"w": ["x"], "x": [*"abcdefg", "k1", "k2", "k3", "k4"]}, 0),  # only the first N/2 of x's
    ],
)
def test_algorithm_2(graph, expected):
    assert matches("w", 20, lambda word: graph.get(word, []), KNOWN) == expected


@pytest.mark.parametrize(
    ("bad", "good", "expected"),
    [(4, 4, True), (3, 0, True), (3, 1, False), (2, 0, False), (2, 5, True), (1, 9, False)],
)
def test_algorithm_1(bad, good, expected):
    assert is_codeword(bad, good) is expected


def test_hada_finds_a_word_listed_among_known_ones():
    goods = ["zorbex", "quillon", "vantrix", "drelko", "morvex", "walnut"]
    offers = [Message(f"menu {goods[n % 6]} {goods[(n + 1 + n // 6 % 5) % 6]} today") for n in range(600)]
    learned = learn(chat(ENGLISH) + offers, [Term(word, "drugs") for word in goods[:-1]], method="hada", top=100)
    found = {suggestion.term for suggestion in learned.suggestions}
    assert "walnut" in found
    assert "soup" not in found


def test_hada_says_when_the_bad_corpus_is_too_small():
    learned = learn(chat(ENGLISH, size=120), known_terms(ENGLISH), method="hada")
    assert not learned.suggestions
    assert "20 uses" in str(learned.missing)


def test_the_baseline_lists_the_nouns_beside_known_terms():
    texts = ["大麻と野菜を買う", "野菜より大麻と氷が高い", "氷なら大麻にある野菜です", *["高い氷を買う人がある"] * 100]
    learned = learn(map(Message, texts), [Term("大麻", "drugs")], method="nouns")
    assert [(s.term, s.score) for s in learned.suggestions] == [("野菜", 3), ("氷", 2)]
