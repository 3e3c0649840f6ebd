"""The server's OpenAPI description, and the discovery document from which Google's clients build themselves."""

from functools import cache
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

from ingo_plugins.http.check import BatchRequest, CheckRequest
from ingo_plugins.http.moderations import PartsRequest, TextsRequest
from ingo_plugins.http.perspective import AnalyzeCommentRequest

CHECK, MODERATIONS, ANALYZE = "/v1/check", "/v1/moderations", "/v1alpha1/comments:analyze"


class Evidence(BaseModel):
    """One finding about the text from `start` up to `end`."""

    signal: str = Field(description="term, sense, harm, polarity, encoder, link, secret, or a plugin's name.")
    term: str | None = Field(description="The lexicon's entry; null for a learned score.")
    category: str
    start: int
    end: int
    score: float
    severity: Literal["low", "medium", "high"]
    gloss: str
    clues: dict[str, float] = Field(description="The words that tipped it, and their weights in log-odds.")
    offer: bool = Field(description="An offer or a request to buy, not only a mention.")
    stance: str = Field("", description="Empty if it is said directly; else such as quoted, reported or negated.")


class Verdict(BaseModel):
    flagged: bool
    score: float
    evidence: list[Evidence] = Field(description="What flagged it, gravest first.")


class BatchResponse(BaseModel):
    results: list[Verdict] = Field(description="In the order of `messages`.")


class Moderation(BaseModel):
    flagged: bool
    categories: dict[str, bool]
    category_scores: dict[str, float]
    category_applied_input_types: dict[str, list[Literal["text"]]]
    ingo_categories: list[str]


class ModerationResponse(BaseModel):
    id: str
    model: str
    results: list[Moderation]


class Score(BaseModel):
    value: float
    type: Literal["PROBABILITY"]


class SpanScore(BaseModel):
    begin: int = Field(description="In UTF-16 code units.")
    end: int
    score: Score


class AttributeScores(BaseModel):
    summaryScore: Score | None = None
    spanScores: list[SpanScore] = []


class AnalyzeCommentResponse(BaseModel):
    attributeScores: dict[str, AttributeScores] = {}
    languages: list[str]
    detectedLanguages: list[str]
    clientToken: str = ""


class Error(BaseModel):
    message: str
    code: str | int = Field(description="A name such as invalid_api_key or, from Perspective's route, the status.")


class ErrorResponse(BaseModel):
    error: Error


# The id and summary of each route, and the models of its requests and of its responses.
_OPERATIONS: dict[str, tuple[str, str, list[type[BaseModel]], list[type[BaseModel]]]] = {
    CHECK: ("check", "Judge a message or a batch.", [CheckRequest, BatchRequest], [Verdict, BatchResponse]),
    MODERATIONS: ("moderate", "As OpenAI's moderations.", [TextsRequest, PartsRequest], [ModerationResponse]),
    ANALYZE: ("analyze", "As Google's Perspective.", [AnalyzeCommentRequest], [AnalyzeCommentResponse]),
}


@cache
def openapi() -> dict[str, Any]:
    models = [model for _, _, asked, answered in _OPERATIONS.values() for model in asked + answered]
    models.append(ErrorResponse)
    references, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )

    def content(models: list[type[BaseModel]]) -> dict[str, Any]:
        options = [references[model, "validation"] for model in models]
        return {"application/json": {"schema": {"oneOf": options} if options[1:] else options[0]}}

    paths = {
        path: {
            "post": {
                "operationId": name,
                "summary": summary,
                "requestBody": {"required": True, "content": content(asked)},
                "responses": {
                    "200": {"description": "The result.", "content": content(answered)},
                    "default": {"description": "A refusal. Retry after a 429.", "content": content([ErrorResponse])},
                },
            }
        }
        for path, (name, summary, asked, answered) in _OPERATIONS.items()
    }
    keys = {"bearer": {"type": "http", "scheme": "bearer"}, "key": {"type": "apiKey", "in": "query", "name": "key"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "ingo", "version": version("ingo")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": keys},
        "security": [*({name: []} for name in keys), {}],
    }


def discovery(root_url: str) -> dict[str, Any]:
    """The discovery document of a server at this address, which ends in a slash."""
    asked, answered = AnalyzeCommentRequest.__name__, AnalyzeCommentResponse.__name__
    method = {
        "id": "commentanalyzer.comments.analyze",
        "path": ANALYZE.lstrip("/"),
        "httpMethod": "POST",
        "parameters": {},
        "parameterOrder": [],
        "request": {"$ref": asked},
        "response": {"$ref": answered},
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "parameters": {name: {"type": "string", "location": "query"} for name in ("key", "alt", "fields", "quotaUser")},
        "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in (asked, answered)},
        "resources": {"comments": {"methods": {"analyze": method}}},
    }
