"""POST /v1/moderations, as OpenAI's API has it."""

import secrets
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, StrictStr

from ingo_filter import Verdict
from ingo_filter.verdict import CLEAN
from ingo_plugins.http.batching import Checker
from ingo_plugins.http.errors import ApiError
from ingo_plugins.http.limits import MAX_MESSAGES
from ingo_plugins.http.parsing import Text, validate
from ingo_plugins.http.scores import SEXUAL, category_scores, highest

# Each of OpenAI's categories, and those of ingo's that it takes its score from. One with none is not scored.
CATEGORIES = {
    "harassment": ("insult", "threat", "self-harm"),
    "harassment/threatening": ("threat",),
    "hate": ("hate",),
    "hate/threatening": ("hate", "threat"),  # both at once
    "illicit": ("drugs", "recruiting", "solicitation", "scam"),
    "illicit/violent": (),
    "self-harm": ("self-harm", "welfare"),
    "self-harm/instructions": ("self-harm",),
    "self-harm/intent": ("welfare",),
    "sexual": (SEXUAL, "solicitation"),
    "sexual/minors": (),
    "violence": ("threat",),
    "violence/graphic": (),
}
_INPUT_TYPES = {name: ["text"] if sources else [] for name, sources in CATEGORIES.items()}


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


class TextsRequest(BaseModel):
    """A result for each string."""

    input: Annotated[
        list[Text], Field(min_length=1, max_length=MAX_MESSAGES), BeforeValidator(_as_list, list[str] | str)
    ]
    model: StrictStr | None = Field(None, description="Ignored.")


class TextPart(BaseModel):
    type: Literal["text"]
    text: Text


class PartsRequest(BaseModel):
    """One result for all the parts."""

    input: list[TextPart] = Field(min_length=1, max_length=MAX_MESSAGES)
    model: StrictStr | None = Field(None, description="Ignored.")


async def moderate(fields: dict[str, Any], checker: Checker) -> dict[str, Any]:
    given = fields.get("input")
    parts = [part for part in given if isinstance(part, dict)] if isinstance(given, list) else []
    if any(part.get("type") == "image_url" for part in parts):
        raise ApiError(400, "ingo reads text only: leave out the images.", "unsupported_value", "input")
    texts = (
        [part.text for part in validate(PartsRequest, fields).input] if parts else validate(TextsRequest, fields).input
    )
    verdicts = await checker.check([(text, (), None) for text in texts])
    if parts:
        verdicts = [_together(verdicts)]
    results = [_result(verdict) if verdict.evidence or verdict.dismissed else _CLEAN for verdict in verdicts]
    return {"id": f"modr-{secrets.token_hex(16)}", "model": "ingo", "results": results}


def error_body(error: ApiError) -> tuple[int, dict[str, Any]]:
    """The status and body of an error, as OpenAI writes them."""
    kind = "server_error" if error.status >= 500 else "requests" if error.status == 429 else "invalid_request_error"
    return error.status, {"error": {"message": error.message, "type": kind, "param": error.param, "code": error.code}}


def _together(verdicts: list[Verdict]) -> Verdict:
    evidence = tuple(finding for verdict in verdicts for finding in verdict.evidence)
    dismissed = tuple(finding for verdict in verdicts for finding in verdict.dismissed)
    return Verdict(bool(evidence), max(verdict.score for verdict in verdicts), evidence, dismissed)


def _result(verdict: Verdict) -> dict[str, Any]:
    flagging = _translate(category_scores(verdict.evidence))
    return {
        "flagged": verdict.flagged,
        "categories": {name: score > 0 for name, score in flagging.items()},
        "category_scores": _translate(category_scores(verdict.evidence + verdict.dismissed)),
        "category_applied_input_types": _INPUT_TYPES,
        "ingo_categories": list(dict.fromkeys(finding.category for finding in verdict.evidence)),
    }


def _translate(scores: dict[str, float]) -> dict[str, float]:
    theirs = {name: highest(scores, sources) for name, sources in CATEGORIES.items()}
    return theirs | {"hate/threatening": min(scores.get(source, 0.0) for source in CATEGORIES["hate/threatening"])}


_CLEAN = _result(CLEAN)
