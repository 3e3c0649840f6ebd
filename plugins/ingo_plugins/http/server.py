"""The routes, and what stands before them all: the key, the limits and the shape of errors."""

import asyncio
import hmac
import logging
import socket
import traceback
from collections.abc import Awaitable, Callable
from functools import partial
from ipaddress import ip_address
from typing import Any

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from ingo_filter import Filter
from ingo_lexicon.errors import IngoError
from ingo_plugins.http import check, descriptions, limits, moderations, perspective
from ingo_plugins.http.batching import Checker
from ingo_plugins.http.errors import ApiError, Overloaded
from ingo_plugins.http.parsing import parse_json

Endpoint = Callable[[dict[str, Any], Checker], Awaitable[dict[str, Any]]]

log = logging.getLogger(__name__)
# aiohttp's own lines about a malformed request quote it, with its text and key.
_SILENT = logging.Logger("aiohttp", logging.CRITICAL + 1)


def listen(host: str, port: int, key: str | None) -> socket.socket:
    """A listening socket. Only a loopback address may go without a key."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        if not (key or ip_address(address[0]).is_loopback):
            raise IngoError(f"other machines could reach {host}: set INGO_API_KEY to the key that they must send")
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise IngoError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}") from None


def run(app: web.Application, listening: socket.socket) -> None:
    """Serve until the process is interrupted or terminated, and then answer the requests in hand."""
    web.run_app(
        app,
        sock=listening,
        backlog=limits.MAX_OPEN_REQUESTS,
        print=None,
        access_log=None,
        logger=_SILENT,
        handler_cancellation=True,
        shutdown_timeout=5,
    )


def build_app(filter: Filter, key: str | None = None) -> web.Application:
    """The application. With a `key`, every request that checks text must send it."""
    gate = _Gate(Checker(filter), key)
    app = web.Application(middlewares=[_write_errors])
    app.router.add_post(descriptions.CHECK, partial(gate.handle, check.check))
    app.router.add_post(descriptions.MODERATIONS, partial(gate.handle, moderations.moderate))
    app.router.add_post(descriptions.ANALYZE, partial(gate.handle, perspective.analyze))
    app.router.add_get("/openapi.json", _openapi)
    app.router.add_get("/$discovery/rest", _discovery)
    app.router.add_get("/health", _health)
    return app


class _Gate:
    """Admits a request if it has the key and is within the limits, and hands its JSON to an endpoint."""

    def __init__(self, checker: Checker, key: str | None) -> None:
        self._checker, self._key = checker, key
        self._requests = self._bytes = 0  # in hand

    async def handle(self, endpoint: Endpoint, request: web.Request) -> web.Response:
        self._authenticate(request)
        if self._requests >= limits.MAX_OPEN_REQUESTS:
            raise Overloaded
        body = bytearray()
        self._requests += 1
        try:
            await self._read(request, body)
            return _json(await endpoint(parse_json(bytes(body)), self._checker))
        finally:
            self._requests -= 1
            self._bytes -= len(body)

    def _authenticate(self, request: web.Request) -> None:
        if not self._key:
            if "Origin" in request.headers:  # or any page open in a browser on this machine could use the server
                raise ApiError(403, "A request from a web page needs a key: set INGO_API_KEY.", "origin_not_allowed")
            return
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        bearer = token.strip() if scheme.lower() == "bearer" else None
        sent = request.query.get("key") or request.headers.get("X-Goog-Api-Key") or bearer
        if not sent:
            raise ApiError(401, "Send the API key as `Authorization: Bearer KEY` or `?key=KEY`.", "missing_api_key")
        if not hmac.compare_digest(sent.encode(errors="replace"), self._key.encode(errors="replace")):
            raise ApiError(401, "API key not valid. It must be the server's INGO_API_KEY.", "invalid_api_key")

    async def _read(self, request: web.Request, body: bytearray) -> None:
        """Add the request's body to `body`, counting it as it arrives."""
        _check_size(request.content_length or 0)
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    self._bytes += len(chunk)
                    _check_size(len(body))
                    if self._bytes > limits.MAX_OPEN_BYTES:
                        raise Overloaded
        except TimeoutError:
            raise ApiError(408, f"The body did not arrive in {limits.BODY_SECONDS} seconds.", "timeout") from None
        except web.RequestPayloadError:
            raise ApiError(400, "The body is not encoded as its headers say.", "invalid_body") from None


def _check_size(size: int) -> None:
    if size > limits.MAX_BODY_BYTES:
        raise ApiError(413, f"The body is over the limit of {limits.MAX_BODY_BYTES:,} bytes.", "request_too_large")


@web.middleware
async def _write_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = {}
    try:
        return await handler(request)
    except ApiError as refusal:
        error = refusal
    except web.HTTPException as refusal:  # no such route
        error = ApiError(refusal.status, f"{refusal.reason}. GET /openapi.json lists the routes.", "unknown_url")
        headers = {"Allow": refusal.headers["Allow"]} if "Allow" in refusal.headers else {}
    except Exception as failure:
        # Without its message, which might quote the text.
        log.error(
            "A request failed with %s\n%s", type(failure).__name__, "".join(traceback.format_tb(failure.__traceback__))
        )
        error = ApiError(500, "ingo failed to check this. Its log says where.", "internal_error")
    status, body = (perspective if request.path.startswith("/v1alpha1/") else moderations).error_body(error)
    headers |= {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status, {})
    return web.json_response(body, status=status, headers=headers)


def _json(body: object) -> web.Response:
    return web.Response(body=orjson.dumps(body), content_type="application/json")


async def _openapi(_: web.Request) -> web.Response:
    return _json(descriptions.openapi())


async def _discovery(request: web.Request) -> web.Response:
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.scheme
    return web.json_response(descriptions.discovery(f"{scheme}://{request.host}/"))


async def _health(_: web.Request) -> web.Response:
    return _json({"status": "ok"})
