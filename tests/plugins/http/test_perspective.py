from itertools import pairwise

import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from hypothesis import given
from hypothesis import strategies as st

from ingo_plugins.http.perspective import ATTRIBUTES, MAX_SPANS, sentences


@pytest.fixture
def analyze(server):
    def analyze(text, *attributes, key=server.key, **fields):
        url = f"{server.url}/$discovery/rest?version=v1alpha1"
        body = {"comment": {"text": text}, "requestedAttributes": {name: {} for name in attributes}} | fields
        with discovery.build(
            "commentanalyzer", "v1alpha1", developerKey=key, discoveryServiceUrl=url, static_discovery=False
        ) as client:
            return client.comments().analyze(body=body).execute()

    return analyze


def test_the_whole_response(analyze):
    score = {"value": 0.8, "type": "PROBABILITY"}
    assert analyze("zinsult", "TOXICITY", clientToken="t1", doNotStore=True, sessionId="s") == {
        "attributeScores": {
            "TOXICITY": {"summaryScore": score, "spanScores": [{"begin": 0, "end": 7, "score": score}]}
        },
        "languages": ["en"],
        "detectedLanguages": ["en"],
        "clientToken": "t1",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("good morning", set()),
        ("zdrug", set()),
        ("zhelp", set()),
        ("zinsult", {"TOXICITY", "INSULT"}),
        ("zthreat", {"TOXICITY", "SEVERE_TOXICITY", "THREAT"}),
        ("zhate", {"TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK"}),
    ],
)
def test_attributes(analyze, text, expected):
    scores = analyze(text, *ATTRIBUTES)["attributeScores"]
    assert scores.keys() == ATTRIBUTES.keys()
    assert {name for name, score in scores.items() if score["summaryScore"]["value"] >= 0.5} == expected


def test_spans_are_sentences_counted_in_utf16(analyze):
    response = analyze("おはよう😀。zinsult です！またね", "INSULT", spanAnnotations=True, languages=["ja-JP"])
    spans = response["attributeScores"]["INSULT"]["spanScores"]
    assert [(s["begin"], s["end"], s["score"]["value"] > 0.5) for s in spans] == [(0, 7, 0), (7, 18, 1), (18, 21, 0)]
    assert (response["languages"], response["detectedLanguages"]) == (["ja-JP"], ["ja"])


def test_scores_below_the_threshold_are_left_out(analyze):
    asked = {"INSULT": {"scoreThreshold": 0.5}, "THREAT": {"score_threshold": 0.5}}
    scores = analyze("Hello there. zinsult", requestedAttributes=asked, span_annotations=True)["attributeScores"]
    assert (list(scores), [span["begin"] for span in scores["INSULT"]["spanScores"]]) == (["INSULT"], [13])


@pytest.mark.parametrize(
    ("fields", "cause", "error_type"),
    [
        ({"requestedAttributes": {"FLIRTATION": {}}}, "Unknown requested attribute: FLIRTATION", None),
        ({"requestedAttributes": {}}, "Missing requested_attributes", None),
        ({"requestedAttributes": {"INSULT": {"scoreType": "PERCENTILE"}}}, "PROBABILITY", None),
        ({"comment": {"text": ""}}, "non-empty", "COMMENT_EMPTY"),
        ({"comment": {"text": "a", "type": "HTML"}}, "PLAIN_TEXT", None),
        ({"comment": {"text": "あ" * 7000}}, r"\(21000\) exceeded limit \(20480\)", None),
        ({"languages": ["en", "fr"]}, "request languages: fr", "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
    ],
)
def test_refusals(analyze, fields, cause, error_type):
    with pytest.raises(HttpError, match=cause) as raised:
        analyze("hello", "TOXICITY", **fields)
    assert raised.value.status_code == 400
    assert not error_type or raised.value.error_details[0]["errorType"] == error_type


def test_unsupported_attributes_are_dropped_on_request(analyze):
    response = analyze("hello", "FLIRTATION", "THREAT_EXPERIMENTAL", dropUnsupportedAttributes=True)
    assert list(response["attributeScores"]) == ["THREAT_EXPERIMENTAL"]


@pytest.mark.parametrize(("key", "status", "cause"), [("wrong", 400, "API_KEY_INVALID"), ("", 403, "Send the API key")])
def test_keys_are_refused_as_google_does(server, key, status, cause):
    answered, body = server.send(f"/v1alpha1/comments:analyze?key={key}", {}, headers={})
    assert answered == body["error"]["code"] == status
    assert cause in str(body)


def test_the_discovery_document_keeps_a_proxys_https(server):
    _, document = server.send("/$discovery/rest", headers={"X-Forwarded-Proto": "https"})
    assert document["rootUrl"] == f"https://127.0.0.1:{server.port}/"


@given(st.text("a。.! \n」", min_size=1), st.sampled_from([1, 300]))
def test_sentences_cover_the_text(text, repeats):
    spans = sentences(text * repeats)
    assert "".join((text * repeats)[start:end] for start, end in spans) == text * repeats
    assert all(start < end for start, end in spans)
    assert all(before[1] == after[0] for before, after in pairwise(spans))
    assert len(spans) <= MAX_SPANS
