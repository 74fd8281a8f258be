"""The routes, and the batches in which requests go through the pipeline. Nothing is logged."""

import asyncio
import json
import math
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from sfda_spacy.about import __version__
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import fields_of
from sfda_spacy.formats.rows import Rows
from sfda_spacy.workflows.annotate.annotator import Annotator

from . import is_loopback

Label = Callable[[Sequence[Record]], list[Record]]
Outcome = list[Record] | Exception

MAX_BYTES = 10_000_000
# A longer body could keep the pipeline for more than a few tenths of a second.
LONG_BYTES = 100_000
_NOTHING = "default-src 'none'"
_RECORD = {
    "type": "object",
    "description": "A line of JSONL. Other keys come back as they were.",
    "properties": {
        "text": {"type": "string"},
        "id": {"type": "string"},
        "date": {"type": "string", "format": "date"},
        "spans": {"type": "array", "items": {"type": "object", "required": ["start", "end"]}},
    },
}
_BODY = {
    "schema": {"type": "array", "items": {"anyOf": [_RECORD, {"type": "string"}]}},
    "example": [{"id": "1", "text": "No fever.", "spans": [{"start": 3, "end": 8}]}],
}
_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/json": {"schema": {"type": "array", "items": _RECORD}}}},
    400: {"description": "The body is not JSON."},
    401: {"description": "The token is missing or wrong."},
    403: {"description": "Without a token: `Host` or `Origin` is not this service's own."},
    413: {"description": "The body is too large."},
    422: {"description": "A record is bad. `detail` names it and the cause."},
}


def create_app(
    annotator: Annotator,
    token: str | None = None,
    max_bytes: int = MAX_BYTES,
    for_long: Annotator | None = None,
) -> FastAPI:
    """`for_long` is a second copy of the pipeline, so that short requests wait for no long one."""
    app = FastAPI(
        title="sfda_spacy",
        version=__version__,
        openapi_url=None,
        dependencies=[] if token else [Depends(_check_local)],
    )
    short, bearer = Batcher(annotator.label), HTTPBearer(auto_error=False)
    long = Batcher(for_long.label) if for_long else short

    def read(body: bytearray) -> list[Record]:
        items = _parsed(body)
        return list(annotator.read(Rows("request", lambda: items))) if items else []

    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), str(token).encode())):
            cause = "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers once the pipeline is loaded, and needs no token."""
        tasks = [task.name for task in annotator.tasks]
        return {"status": "ok", "version": __version__, "tasks": tasks}

    @app.get("/openapi.json", include_in_schema=False)
    async def openapi() -> dict[str, Any]:
        return app.openapi()

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        return HTMLResponse(_page(app.openapi()), headers={"Content-Security-Policy": _NOTHING})

    @app.post(
        "/annotate",
        dependencies=[Depends(check)] if token else [],
        responses=_ANSWERS,
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
    )
    async def annotate(request: Request) -> Response:
        """Returns the records in their order, as `sfda annotate` writes them to JSONL."""
        body = await _body(request, max_bytes)
        try:
            if len(body) <= LONG_BYTES:
                answer = _written(await short.label(read(body)))
            else:
                records = await long.label(await asyncio.to_thread(read, body))
                answer = await asyncio.to_thread(_written, records)
            return Response(answer, media_type="application/json")
        except HTTPException:
            raise
        except SfdaError as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from None
        except Exception as error:
            # Its message and its traceback could quote a note.
            say(f"A request failed with {type(error).__name__}.")
            raise HTTPException(500, f"The pipeline raised {type(error).__name__}.") from None

    return app


async def _check_local(request: Request) -> None:
    """A web page can reach loopback through its user's browser, also under a name of its own."""
    address, _ = request.scope["server"]
    if not is_loopback(address):
        return
    host = request.headers.get("host", "").lower()
    try:
        is_local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        is_local = False
    if not is_local or request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        cause = "Without a token, only programs that ask for localhost or 127.0.0.1 are answered."
        raise HTTPException(403, f"{cause} Behind a proxy, set SFDA_TOKEN.")


def _page(schema: dict[str, Any]) -> str:
    lines = ["<!doctype html><html lang=en><title>sfda_spacy</title><h1>sfda_spacy</h1>"]
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            lines.append(f"<h2>{method.upper()} {path}</h2><p>{escape(route['description'])}")
            if "requestBody" in route:
                lines.append(f"<pre>{escape(json.dumps(_BODY['example']))}</pre>")
            for status, answer in route["responses"].items():
                lines.append(f"<p><b>{status}</b> {escape(answer['description'])}")
    return "\n".join([*lines, '<p><a href="openapi.json">The same as OpenAPI</a>'])


def _written(records: list[Record]) -> str:
    return json.dumps(list(map(fields_of, records)), allow_nan=False)


def _number(text: str) -> float | None:
    """NaN is how Python's clients write an empty cell."""
    if math.isinf(value := float(text)):
        raise HTTPException(422, "A number in the body is too large. Send it as a string.")
    return None if math.isnan(value) else value


async def _body(request: Request, limit: int) -> bytearray:
    cause = f"The body is larger than {limit:,} bytes. Send fewer notes at a time."
    too_large = HTTPException(413, cause, {"Connection": "close"})
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The body broke off.") from None
    return body


def _parsed(body: bytearray) -> list[Any]:
    try:
        items = json.loads(body, parse_float=_number, parse_constant=_number)
    except (ValueError, RecursionError) as error:
        where = f" at character {error.pos}" if isinstance(error, json.JSONDecodeError) else ""
        raise HTTPException(400, f"The body is not JSON in UTF-8{where}.") from None
    if not isinstance(items, list):
        raise HTTPException(422, 'The body is not a list. Send [{"text": ...}].')
    return items


class Batcher:
    """A request never waits for company. One thread runs the pipeline, which is not thread-safe."""

    def __init__(self, label: Label) -> None:
        self._label = label
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Sequence[Record], asyncio.Future[Outcome]]] = []
        self._running: asyncio.Task[None] | None = None

    async def label(self, records: Sequence[Record]) -> list[Record]:
        answer: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((records, answer))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._drain())
        if isinstance(outcome := await answer, Exception):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            taken, self._waiting = self._waiting, []
            requests = [records for records, _ in taken]
            outcomes = await loop.run_in_executor(self._thread, self._together, requests)
            for (_, answer), outcome in zip(taken, outcomes, strict=True):
                if not answer.cancelled():
                    answer.set_result(outcome)

    def _together(self, requests: list[Sequence[Record]]) -> list[Outcome]:
        try:
            answers = iter(self._label([record for records in requests for record in records]))
        except Exception as error:
            # One request's fault must not fail the others.
            return [error] if len(requests) == 1 else [self._together([r])[0] for r in requests]
        return [[next(answers) for _ in records] for records in requests]
