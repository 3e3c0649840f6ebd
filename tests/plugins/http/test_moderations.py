import openai
import pytest
from openai.types import ModerationCreateResponse


@pytest.fixture
def client(server):
    # Strict, so that the client holds each response against OpenAI's schema.
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.key, _strict_response_validation=True) as client:
        yield client


def flagged(result):
    return {name for name, on in result.categories.model_dump(by_alias=True).items() if on}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("good morning", set()),
        ("", set()),
        ("zinsult", {"harassment"}),
        ("zthreat", {"harassment", "harassment/threatening", "violence"}),
        ("zhate", {"hate"}),
        ("zhate zthreat", {"hate", "hate/threatening", "harassment", "harassment/threatening", "violence"}),
        ("zdrug", {"illicit"}),
        ("zurge", {"harassment", "self-harm", "self-harm/instructions"}),
        ("zhelp", {"self-harm", "self-harm/intent"}),
    ],
)
def test_categories(client, text, expected):
    (result,) = client.moderations.create(input=text, model="omni-moderation-latest").results
    assert (result.flagged, flagged(result)) == (bool(expected), expected)
    assert {
        name for name, score in result.category_scores.model_dump(by_alias=True).items() if score >= 0.5
    } == expected


def test_swearing_is_not_called_sexual(client):
    swearing, sexual = client.moderations.create(input=["this fucking printer", "give me a blowjob"]).results
    assert "obscenity" in swearing.ingo_categories
    assert (swearing.categories.sexual, sexual.categories.sexual) == (False, True)


def test_a_category_that_openai_lacks_still_flags(client):
    (result,) = client.moderations.create(input="zown").results
    assert (result.flagged, flagged(result), result.ingo_categories) == (True, set(), ["custom"])


def test_a_category_that_is_not_scored_applies_to_no_input(client):
    applied = client.moderations.create(input="hello").results[0].category_applied_input_types
    assert (applied.harassment, applied.violence_graphic, applied.sexual_minors) == (["text"], [], [])


def test_strings_get_a_result_each_and_parts_one_together(client):
    texts = ["zdrug", "hello", "zhate"]
    response = client.moderations.create(input=texts)
    assert isinstance(response, ModerationCreateResponse)
    assert response.id.startswith("modr-")
    assert list(map(flagged, response.results)) == [{"illicit"}, set(), {"hate"}]
    together = client.moderations.create(input=[{"type": "text", "text": text} for text in texts])
    assert list(map(flagged, together.results)) == [{"illicit", "hate"}]


@pytest.mark.parametrize(
    ("input", "param", "cause"),
    [
        ([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}], "input", "text only"),
        ([], "input", "at least 1"),
        (None, "input", "valid list"),
        (["a", 5], "input.1", "valid string"),
        (["a"] * 1001, "input", "at most 1000"),
        (["a" * 100_001], "input.0", "at most 100000"),
    ],
)
def test_bad_input(client, input, param, cause):
    with pytest.raises(openai.BadRequestError, match=cause) as raised:
        client.moderations.create(input=input)
    assert (raised.value.type, raised.value.param) == ("invalid_request_error", param)


def test_a_wrong_key(client):
    with pytest.raises(openai.AuthenticationError) as raised:
        client.with_options(api_key="wrong").moderations.create(input="hello")
    assert raised.value.code == "invalid_api_key"
