import json
import re

import pytest

from ingo_plugins.http import descriptions


def test_the_description_has_every_route_and_every_schema_it_names(server):
    status, described = server.send("/openapi.json", headers={})
    assert (status, set(described["paths"])) == (200, {"/v1/check", "/v1/moderations", "/v1alpha1/comments:analyze"})
    assert set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(described))) == set(
        described["components"]["schemas"]
    )


@pytest.mark.parametrize(
    ("path", "body", "model"),
    [
        (descriptions.CHECK, {"messages": ["you stupid idiot"]}, descriptions.BatchResponse),
        (descriptions.MODERATIONS, {"input": "zdrug"}, descriptions.ModerationResponse),
        (
            descriptions.ANALYZE,
            {"comment": {"text": "zhate"}, "requestedAttributes": {"TOXICITY": {}}, "clientToken": "t"},
            descriptions.AnalyzeCommentResponse,
        ),
    ],
)
def test_responses_have_just_the_fields_described(server, path, body, model):
    _, answer = server.send(path, body)
    assert model.model_validate(answer).model_dump(exclude_unset=True) == answer
