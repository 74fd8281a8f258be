"""Starting the service."""

from __future__ import annotations

import socket
from pathlib import Path

from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError, require
from sfda_spacy.formats.terms import TermSource, with_vocabulary

from . import is_loopback


def serve(
    pipeline: str | Path,
    *,
    terms: TermSource = None,
    vocabulary: str | Path | None = None,
    mentions: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    max_bytes: int | None = None,
    gpu_id: int = -1,
    code: Path | None = None,
) -> None:
    """Answer requests until the process is stopped. Port 0 takes any that is free."""
    if not token and not is_loopback(host):
        raise SfdaError(
            f"Other machines can reach {host or 'every address'}, so the service needs a token "
            "there. Set SFDA_TOKEN, or leave out --host."
        )
    require("serve", "sfda serve", "fastapi", "uvicorn")
    import uvicorn

    from sfda_spacy.workflows.annotate.annotator import Annotator
    from sfda_spacy.workflows.environment import prepare

    from .app import LONG_BYTES, MAX_BYTES, create_app

    terms = with_vocabulary(terms, vocabulary)
    prepare(gpu_id, code)
    max_bytes = max_bytes or MAX_BYTES
    copies = [Annotator(pipeline, terms, mentions) for _ in range(1 + (max_bytes > LONG_BYTES))]
    for annotator in copies:
        annotator.warm_up()
    app = create_app(copies[0], token, max_bytes, *copies[1:])
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SfdaError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None
    # Without it, the end of each answer waits 40 ms for the client to acknowledge the start.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = f"[{host}]" if ":" in host else host
    say(f"Listening on http://{shown}:{listener.getsockname()[1]}. Its routes are under /docs.")
    # The access log would show what a client puts in a URL.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])
