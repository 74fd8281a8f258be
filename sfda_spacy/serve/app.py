"""The routes. Nothing here logs a request."""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from sfda_spacy.about import __version__
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import fields_of
from sfda_spacy.formats.rows import Rows
from sfda_spacy.workflows.annotate.annotator import Annotator

MAX_BYTES = 10_000_000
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
    413: {"description": "The body is too large."},
    422: {"description": "A record is bad. `detail` names it and the cause."},
}


def create_app(
    annotator: Annotator, token: str | None = None, max_bytes: int = MAX_BYTES
) -> FastAPI:
    app = FastAPI(title="sfda_spacy", version=__version__, redoc_url=None)
    batcher, bearer = Batcher(annotator.label), HTTPBearer(auto_error=False)

    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), str(token).encode())):
            cause = "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers once the pipeline is loaded, and needs no token."""
        tasks = [task.name for task in annotator.tasks]
        return {"status": "ok", "version": __version__, "tasks": tasks}

    @app.post(
        "/annotate",
        dependencies=[Depends(check)] if token else [],
        responses=_ANSWERS,
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
    )
    async def annotate(request: Request) -> Response:
        """Returns the records in their order, as `sfda annotate` writes them to JSONL."""
        items = _parsed(await _body(request, max_bytes))
        try:
            records = list(annotator.read(Rows("request", lambda: items))) if items else []
            answers = list(map(fields_of, await batcher.label(records)))
            return Response(json.dumps(answers), media_type="application/json")
        except SfdaError as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from None
        except Exception as error:
            # Its message and its traceback could quote a note.
            say(f"A request failed with {type(error).__name__}.")
            raise HTTPException(500, f"The pipeline raised {type(error).__name__}.") from None

    return app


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
        items = json.loads(body)
    except (ValueError, RecursionError) as error:
        where = f" at character {error.pos}" if isinstance(error, json.JSONDecodeError) else ""
        raise HTTPException(400, f"The body is not JSON in UTF-8{where}.") from None
    if not isinstance(items, list):
        raise HTTPException(422, 'The body is not a list. Send [{"text": ...}].')
    return items


Label = Callable[[Sequence[Record]], list[Record]]
Outcome = list[Record] | Exception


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
