"""Turn a request's body into a validated model, and offsets into the units that a client counts in."""

import json
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from ingo_filter.stages.segment import LONGEST_MESSAGE
from ingo_plugins.http.errors import ApiError

M = TypeVar("M", bound=BaseModel)

_SURROGATE = re.compile("[\ud800-\udfff]")


def _well_formed(value: object) -> object:
    """JavaScript cuts strings in the middle of an emoji. The half that is left becomes U+FFFD, of the same length."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) and not value.isascii() else value


Text = Annotated[str, Field(max_length=LONGEST_MESSAGE), BeforeValidator(_well_formed)]


def parse_json(body: bytes) -> dict[str, Any]:
    """The JSON object in a body, whatever its Content-Type says."""
    try:
        fields = json.loads(body)  # orjson would refuse half an emoji
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at character {error.pos}" if isinstance(error, json.JSONDecodeError) else None
        cause = cause or ("it is not UTF-8" if isinstance(error, UnicodeError) else "it is nested too deep or too long")
        raise ApiError(400, f"The body is not valid JSON: {cause}.", "invalid_json") from None
    if not isinstance(fields, dict):
        raise ApiError(400, "The body must be a JSON object.", "invalid_json")
    return fields


def validate(model: type[M], fields: dict[str, Any]) -> M:
    """The fields as a model. Raises an ApiError that names the first one at fault, and never quotes its value."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        param = ".".join(str(part)[:50] for part in first["loc"])
        code = "missing_required_parameter" if first["type"] == "missing" else "invalid_value"
        raise ApiError(400, f"{param}: {first['msg']}.", code, param) from None


def utf16_offsets(text: str) -> Callable[[int], int]:
    """A function from an offset in the text's code points to the same offset in UTF-16 code units."""
    return [0, *accumulate(1 + (character > "\uffff") for character in text)].__getitem__
