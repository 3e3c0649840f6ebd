"""Refused requests."""

from collections.abc import Mapping
from typing import Any


class ApiError(Exception):
    """An HTTP status and its cause. Each API writes it in its own shape.

    code: a name for programs. param: the request's field at fault. detail: more fields for Perspective's error.
    """

    def __init__(
        self, status: int, message: str, code: str, param: str | None = None, detail: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.message, self.code, self.param, self.detail = status, message, code, param, detail


class Overloaded(ApiError):
    def __init__(self) -> None:
        super().__init__(429, "Too many requests are waiting. Try again in a second.", "rate_limit_exceeded")
