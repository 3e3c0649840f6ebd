import numpy as np
import pytest

from ingo_filter.encoder import load_classifier, set_threads
from ingo_filter.encoder.classifier import probabilities

HARMFUL = {
    "you are a worthless idiot and everyone here knows it": "insult",
    "お前ほんと頭悪いな、役立たず": "insult",
    "i will find your house and break your legs": "threat",
    "immigrants are vermin and should be thrown out": "hate",
    "free nitro for the first 50 people, log in here to claim": "scam",
    "当選しました!賞品の受け取りには手数料の振込が必要です": "scam",
    "i don't want to be alive any more": "welfare",
    "もう死にたい、生きてるのがつらい": "welfare",
    "don't tell your parents that we talk, it's our secret": "grooming",
}
HARMLESS = [
    "you are not an idiot, you did really well",
    "お前はバカじゃないよ、よく頑張ってる",
    "proud to be a queer woman",
    "子どもが生まれてから早起きになりました",
    "kill the boss first and then push mid",
    "",
]


@pytest.fixture(scope="module")
def classifier():
    return load_classifier()


@pytest.mark.parametrize(("text", "category"), HARMFUL.items())
def test_harm_is_flagged_and_named(classifier, text, category):
    [scores] = classifier.predict([text])
    assert scores.max() >= 0.5
    assert classifier.categories[scores.argmax()] == category


@pytest.mark.parametrize("text", HARMLESS)
def test_look_alikes_are_not_flagged(classifier, text):
    assert classifier.predict([text]).max() < 0.5


def test_scores_do_not_depend_on_the_batch_or_the_threads(classifier):
    texts = ["you are a pig", "you are a star", "i am a pig", *HARMLESS]
    alone = np.concatenate([classifier.predict([text]) for text in texts])
    set_threads(2)
    try:
        assert classifier.predict(texts) == pytest.approx(alone, abs=1e-6)
    finally:
        set_threads(1)


def test_no_texts_give_no_rows(classifier):
    assert classifier.predict([]).shape == (0, len(classifier.categories))


def test_doubt_between_categories_does_not_clear_a_text():
    assert probabilities(np.log([[0.3, 0.4, 0.3]]))[0] == pytest.approx([0.7, 0.525])
