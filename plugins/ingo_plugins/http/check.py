"""POST /v1/check: ingo's own verdict, for one message or a batch."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ingo_filter import Message, Verdict
from ingo_filter.filter import Request
from ingo_filter.verdict import verdict_record
from ingo_lexicon.message import CONTEXT_MESSAGES
from ingo_plugins.http.batching import Checker
from ingo_plugins.http.limits import MAX_EARLIER, MAX_MESSAGES
from ingo_plugins.http.parsing import Text, utf16_offsets, validate

Offsets = Annotated[
    Literal["code-points", "utf-16"],
    Field(description="The unit of `start` and `end`. JavaScript, Java and C# count in UTF-16."),
]


class EarlierMessage(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: Text
    user: str | None = Field(None, description="Any id of its author. Only who is the same as whom matters.")


def _or_text(model: type[BaseModel]) -> BeforeValidator:
    """Lets a bare string stand for an object with only `text`."""
    return BeforeValidator(lambda value: {"text": value} if isinstance(value, str) else value, model | str)


class CheckedMessage(EarlierMessage):
    earlier: list[Annotated[EarlierMessage, _or_text(EarlierMessage)]] = Field(
        default_factory=list, max_length=MAX_EARLIER, description="The channel's messages before it, oldest first."
    )

    def request(self) -> Request:
        return self.text, [Message(each.text, user=each.user) for each in self.earlier[-CONTEXT_MESSAGES:]], self.user


class CheckRequest(CheckedMessage):
    offsets: Offsets = "code-points"


class BatchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    messages: list[Annotated[CheckedMessage, _or_text(CheckedMessage)]] = Field(max_length=MAX_MESSAGES)
    offsets: Offsets = "code-points"


async def check(fields: dict[str, Any], checker: Checker) -> dict[str, Any]:
    """A verdict for a message, or `results` for a batch of `messages`."""
    asked = validate(BatchRequest, fields) if "messages" in fields else validate(CheckRequest, fields)
    messages = asked.messages if isinstance(asked, BatchRequest) else [asked]
    verdicts = await checker.check([message.request() for message in messages])
    if asked.offsets == "utf-16":
        verdicts = [_in_utf16(verdict, message.text) for verdict, message in zip(verdicts, messages, strict=True)]
    records = list(map(verdict_record, verdicts))
    return {"results": records} if isinstance(asked, BatchRequest) else records[0]


def _in_utf16(verdict: Verdict, text: str) -> Verdict:
    if not verdict.evidence:
        return verdict
    offset = utf16_offsets(text)
    evidence = tuple(e._replace(start=offset(e.start), end=offset(e.end)) for e in verdict.evidence)
    return verdict._replace(evidence=evidence)
