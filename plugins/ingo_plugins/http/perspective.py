"""POST /v1alpha1/comments:analyze, as Google's Perspective API has it."""

import re
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES, language_of
from ingo_lexicon.text.folding import fold
from ingo_plugins.http.batching import Checker
from ingo_plugins.http.errors import ApiError
from ingo_plugins.http.limits import MAX_EARLIER
from ingo_plugins.http.parsing import Text, utf16_offsets, validate
from ingo_plugins.http.scores import SEXUAL, category_scores, highest

# Each attribute, and the categories that it takes its score from. Any other attribute is refused.
ATTRIBUTES = {
    "TOXICITY": ABUSE_CATEGORIES,
    "SEVERE_TOXICITY": ("hate", "threat", "self-harm"),
    "IDENTITY_ATTACK": ("hate",),
    "INSULT": ("insult",),
    "PROFANITY": ("obscenity",),
    "THREAT": ("threat",),
    "SEXUALLY_EXPLICIT": (SEXUAL,),
}
MAX_COMMENT_BYTES = 20_480  # Perspective's own limit
MAX_SPANS = 200  # set by hand; the last takes in the rest of the text

_SENTENCE_START = re.compile(r"(?:[.!?]\s|[。！？\n])\s*+(?=[^.!?。！？」』）])")
_STATUSES = {400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
_SERVICE_ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"


class _Proto(BaseModel):
    """Google's JSON takes a field's name in camel case or in snake case."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class TextEntry(_Proto):
    text: Text | None = None
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"] | None = None


class ArticleAndParentComment(_Proto):
    parent_comment: TextEntry | None = None


class Context(_Proto):
    entries: list[TextEntry] | None = Field(None, max_length=MAX_EARLIER)
    article_and_parent_comment: ArticleAndParentComment | None = None

    def earlier(self) -> list[str]:
        parent = self.article_and_parent_comment.parent_comment if self.article_and_parent_comment else None
        return [entry.text for entry in (*(self.entries or ()), parent) if entry and entry.text]


class AttributeParameters(_Proto):
    score_type: Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"] | None = None
    score_threshold: float | None = None


class AnalyzeCommentRequest(_Proto):
    comment: TextEntry | None = None
    context: Context | None = None
    requested_attributes: dict[Text, AttributeParameters | None] | None = None
    languages: list[Text] | None = None
    span_annotations: bool | None = None
    drop_unsupported_attributes: bool | None = None
    client_token: Text | None = None


async def analyze(fields: dict[str, Any], checker: Checker) -> dict[str, Any]:
    asked = validate(AnalyzeCommentRequest, fields)
    text, earlier = _comment(asked), asked.context.earlier() if asked.context else []
    detected = [language_of(fold(text).text)]
    thresholds = _thresholds(asked, detected)
    spans = sentences(text) if asked.span_annotations else [(0, len(text))]
    # Each sentence is checked by itself, as a finding of the whole may span a whole line.
    passages = list(dict.fromkeys([(0, len(text)), *spans]))
    verdicts = await checker.check([(text[start:end], earlier, None) for start, end in passages])
    scores = {span: category_scores(v.evidence + v.dismissed) for span, v in zip(passages, verdicts, strict=True)}
    offset, attributes = utf16_offsets(text), {}
    for name, threshold in thresholds.items():
        values = {span: highest(scores[span], ATTRIBUTES[_base_name(name)]) for span in passages}
        shown = {span: {"value": value, "type": "PROBABILITY"} for span, value in values.items() if value >= threshold}
        by_span = [{"begin": offset(a), "end": offset(b), "score": shown[a, b]} for a, b in spans if (a, b) in shown]
        if attribute := _without_empty(spanScores=by_span, summaryScore=shown.get(passages[0])):
            attributes[name] = attribute
    return _without_empty(
        attributeScores=attributes,
        languages=asked.languages or detected,
        detectedLanguages=detected,
        clientToken=asked.client_token,
    )


def sentences(text: str) -> list[tuple[int, int]]:
    """The spans of a text's sentences, which together cover it."""
    starts = [0, *(match.end() for match in _SENTENCE_START.finditer(text))][:MAX_SPANS]
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def error_body(error: ApiError) -> tuple[int, dict[str, Any]]:
    """The status and body of an error, as Google writes them."""
    status, details = error.status, [{"@type": _SERVICE_ERROR, **error.detail}] if error.detail else []
    if error.code == "invalid_api_key":
        status, details = 400, [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
    elif error.code == "missing_api_key":
        status = 403
    name = _STATUSES.get(status, "INTERNAL" if status >= 500 else "INVALID_ARGUMENT")
    return status, {"error": _without_empty(code=status, message=error.message, status=name, details=details)}


def _comment(asked: AnalyzeCommentRequest) -> str:
    if not (text := asked.comment.text if asked.comment else None):
        raise _invalid("Comment must be non-empty.", "COMMENT_EMPTY")
    if (size := len(text.encode())) > MAX_COMMENT_BYTES:
        raise _invalid(f"Comment text was too many bytes. Value ({size}) exceeded limit ({MAX_COMMENT_BYTES}).")
    return text


def _thresholds(asked: AnalyzeCommentRequest, detected: list[str]) -> dict[str, float]:
    """The attributes to score, and the least score that each reports. Refuses one that cannot be scored."""
    if not asked.requested_attributes:
        raise _invalid("Missing requested_attributes.")
    unread = [code for code in asked.languages or () if re.split("[-_]", code.lower())[0] not in LANGUAGES]
    thresholds = {}
    for name, parameters in asked.requested_attributes.items():
        if _base_name(name) in ATTRIBUTES and not unread:
            thresholds[name] = (parameters.score_threshold if parameters else None) or 0.0
        elif asked.drop_unsupported_attributes:
            continue
        elif _base_name(name) not in ATTRIBUTES:
            raise _invalid(f"Unknown requested attribute: {name:.50}. ingo scores {', '.join(ATTRIBUTES)}.")
        else:
            raise _invalid(
                f"Attribute {name} does not support request languages: {', '.join(unread):.100}",
                "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                languageNotSupportedByAttributeError={
                    "requestedLanguages": asked.languages,
                    "detectedLanguages": detected,
                    "attribute": name,
                },
            )
    return thresholds


def _base_name(attribute: str) -> str:
    return attribute.removesuffix("_EXPERIMENTAL")


def _invalid(message: str, error_type: str = "", **detail: object) -> ApiError:
    return ApiError(400, message, "invalid_value", detail=_without_empty(errorType=error_type, **detail))


def _without_empty(**fields: object) -> dict[str, Any]:
    """Google's JSON leaves out empty fields."""
    return {name: value for name, value in fields.items() if value}
