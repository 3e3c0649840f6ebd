import json
import math
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import properties
from ingo_filter import Evidence, Filter, Mode, Term
from ingo_filter.stages.segment import LONGEST_MESSAGE, MessageTooLong

# Model-written messages. Those with a lexicon of their own test matching; the rest test the packs.
CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()]
FRAGMENTS = [
    "野菜",
    "手押し",
    "死ね",
    "カス",
    "殴っ",
    "ゴミ箱",
    "idiot",
    "weed",
    "f*ck",
    "s e l l",
    "%E9",
    "**",
    "\ud800",
]
MESSAGES = st.lists(st.sampled_from([*FRAGMENTS, *" \n。ー\u200b\u3099"]) | st.text(max_size=4), max_size=20).map(
    "".join
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']} {case['text']}")
def test_cases(case):
    terms = [Term(text, "drugs", Mode(mode)) for text, mode in case.get("lexicon", {}).items()]
    verdict = Filter(terms, packs=not terms).check(case["text"])
    assert verdict.flagged == case["flag"]
    if "hit" in case:
        assert case["hit"] in [case["text"][e.start : e.end] for e in verdict.evidence]


def test_a_verdict_is_frozen():
    verdict = Filter().check("野菜 手押し 都内")
    assert verdict.flagged
    with pytest.raises(AttributeError):
        verdict.flagged = False
    with pytest.raises(AttributeError):
        verdict.evidence[0].start = 1


def test_checking_loads_no_training_code_or_database():
    script = "import sys, ingo_filter; ingo_filter.Filter().check('お前は野菜 idiot'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sudachipy" in loaded
    assert not {"numpy", "gensim", "sklearn", "sqlite3", "re2", "ingo_learning"} & set(loaded)


def test_a_category_can_be_switched_off_or_tuned():
    text = "anyone selling cocaine"
    assert Filter().check(text).flagged
    assert not Filter(thresholds={"drugs": math.inf}).check(text).flagged
    assert Filter(thresholds={"insult": math.inf}).check(text).flagged
    assert not Filter().check(text).under(lambda evidence: math.inf).flagged


def test_switching_off_a_term_silences_the_learned_score_too():
    assert Filter().check("what a moron").flagged
    assert not Filter([Term("moron", mode=Mode.ALLOW)]).check("what a moron").flagged


def test_later_terms_override_every_earlier_layer():
    first = Filter([Term("zorblax")])
    third = first.with_terms([Term("quux")]).with_terms([Term(t, mode=Mode.ALLOW) for t in ("Zorblax", "cocaine")])
    assert [e.term for e in third.check("zorblax quux cocaine").evidence] == ["quux"]
    assert {"zorblax", "cocaine"} <= {e.term for e in first.check("zorblax quux cocaine").evidence}
    assert Term("zorblax") not in third.terms
    assert not first.with_terms([], without=[Term("zorblax")]).check("zorblax").flagged


def test_mask_covers_the_terms_only():
    assert Filter().mask("well, c0caine again") == "well, ******* again"


def test_a_failing_detector_is_reported_without_the_text_and_stops_no_other(caplog):
    def faulty(reading):
        raise KeyError(reading.text)

    def shouting(reading):
        return [Evidence("caps", None, "spam", 0, len(reading.text), 0.9)]

    verdict = Filter(packs=False, detectors=[faulty, shouting]).check("SECRET")
    assert [e.signal for e in verdict.evidence] == ["caps"]
    assert "faulty" in caplog.text
    assert "SECRET" not in caplog.text


def test_a_message_past_the_limit_is_refused():
    assert Filter().check("a " * (LONGEST_MESSAGE // 2 - 4) + "cocaine").flagged
    with pytest.raises(MessageTooLong, match="100,000"):
        Filter().check("a" * (LONGEST_MESSAGE + 1))


def test_threads_can_share_a_filter():
    shared, texts = Filter(), [case["text"] for case in CASES] * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.check, texts)) == list(map(shared.check, texts))


def test_every_process_gives_the_same_verdict():
    script = "import json, sys, ingo_filter; print(ascii([*map(ingo_filter.Filter().check, json.load(sys.stdin))]))"
    rng, emoji = random.Random(0), [term.text for term in Filter().terms if len(term.text) == 1 and term.text > "🌀"]
    texts = json.dumps(["".join(rng.choices(emoji, k=4000)) for _ in range(20)])  # among so many hits, some tie
    answers = {
        subprocess.check_output([sys.executable, "-c", script], input=texts, text=True, env=os.environ | seed)
        for seed in ({"PYTHONHASHSEED": number} for number in "123")
    }
    assert len(answers) == 1


@given(MESSAGES, st.lists(MESSAGES, max_size=2))
def test_no_text_crashes_it_and_spans_lie_inside(text, earlier):
    properties.the_verdict_is_sound_and_its_spans_lie_inside(text, earlier)


@given(st.lists(st.tuples(MESSAGES, st.lists(MESSAGES, max_size=1), st.none()), max_size=4))
def test_a_batch_gets_the_verdicts_of_its_messages_alone(requests):
    assert Filter().check_many(requests) == [Filter().check(*request) for request in requests]
