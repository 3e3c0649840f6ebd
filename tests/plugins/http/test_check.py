import pytest

from ingo_filter import Filter, Message
from ingo_filter.verdict import verdict_record


def test_a_batch_gets_the_librarys_verdicts_in_order(server):
    texts = ["you are a stupid idiot", "good morning", "野菜 手押し 都内 在庫あり", ""] * 100
    status, body = server.send("/v1/check", {"messages": [{"text": texts[0]}, *texts[1:]]})
    assert (status, body["results"]) == (200, [verdict_record(Filter().check(text)) for text in texts])
    assert [result["flagged"] for result in body["results"][:4]] == [True, False, True, False]


def test_earlier_messages_and_their_authors_count(server):
    before, text, scores = "都内で手押しやってます 在庫あり", "野菜 3g", []
    for earlier in ([], [{"text": before, "user": 7}], [{"text": before, "user": "8"}]):
        _, body = server.send("/v1/check", {"text": text, "user": "7", "earlier": earlier})
        expected = Filter().check(text, [Message(before, user=str(each["user"])) for each in earlier], "7")
        assert body == verdict_record(expected)
        scores.append(body["score"])
    assert scores[1] > max(scores[0], scores[2])


@pytest.mark.parametrize(("offsets", "span"), [({}, (4, 9)), ({"offsets": "utf-16"}, (5, 10))])
def test_offsets_after_an_emoji_and_half_of_one(server, offsets, span):
    _, body = server.send("/v1/check", {"text": "😀 \ud83d zdrug"} | offsets)
    assert [(e["start"], e["end"]) for e in body["evidence"]] == [span]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "text: Field required"),
        ({"text": None}, "text: Input should be a valid string"),
        ({"text": "a", "context": []}, "context: Extra inputs"),
        ({"text": "a", "earlier": "b"}, "earlier: Input should be a valid list"),
        ({"text": "a", "messages": []}, "text: Extra inputs"),
        ({"messages": ["a", {"user": "b"}]}, "messages.1.text: Field required"),
        ({"messages": ["a"] * 1001}, "at most 1000"),
        (["a"], "must be a JSON object"),
        (b"", "not valid JSON"),
        ('{"text": "野菜"}'.encode("cp932"), "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deep", id="nested"),
    ],
)
def test_bad_input_is_named(server, body, cause):
    status, answer = server.send("/v1/check", body)
    assert status == 400
    assert cause in answer["error"]["message"]
