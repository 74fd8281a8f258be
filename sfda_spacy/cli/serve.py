"""`sfda serve`."""

from typing import Annotated

from typer import Argument, Option

from . import options


def serve(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name, or clinical.")],
    terms: options.Terms = None,
    mentions: options.Mentions = None,
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    token: Annotated[
        str | None,
        Option(envvar="SFDA_TOKEN", help="What clients must send as their bearer token."),
    ] = None,
    max_bytes: Annotated[
        int | None, Option(min=1, help="The largest body.", show_default="10,000,000")
    ] = None,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
) -> None:
    """Answer POST /annotate with a pipeline, as `sfda annotate` would."""
    arguments = options.passed_on(locals())
    from sfda_spacy.serve.main import serve as run

    run(**arguments)
