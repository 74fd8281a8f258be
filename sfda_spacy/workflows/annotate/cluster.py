"""Workers on Ray Data. Ray carries only the names of chunks, so it never stores or logs text."""

from __future__ import annotations

import logging
import os
import re
import site
import socket
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from queue import Empty, Queue
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic
from typing import Any
from unittest.mock import patch

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError

from .workers import WORKER_DIED, Setup, Shards, Worker, threads_each

ATTEMPTS = 4
MOST_BLOCKS = 10_000
SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKER = 60
# Despite its name, 0 keeps Ray on the loopback interface on every system. Ray reads it on import.
_CLUSTER_SWITCH = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
_HOME = ("HOME", "USERPROFILE")


def on_ray(
    setup: Setup, shards: Shards, names: Sequence[str], workers: int, address: str | None
) -> Generator[str, None, None]:
    """Have the chunks answered, and yield their names as they are done."""
    threads = 1 if address else max(1, threads_each(workers))
    gpus = int(setup.gpu_id >= 0)
    home = {} if address else {name: str(Path.home()) for name in _HOME}
    with session(address, cpus=workers * threads) as ray:
        if address is None and gpus * workers > ray.cluster_resources().get("GPU", 0):
            raise SfdaError(
                f"--gpu-id gives each Ray worker a GPU of its own, and there are not {workers} "
                "here. Lower --n-process."
            )
        dataset = ray.data.from_items(
            [{"name": name} for name in names], override_num_blocks=min(len(names), MOST_BLOCKS)
        )
        options = dataset.context
        options.enable_progress_bars = options.print_on_execution_start = False
        done = dataset.map(
            _Actor,
            fn_constructor_args=(_for_other_machines(setup), shards, home),
            compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=2),
            num_cpus=threads,
            num_gpus=gpus,
        )
        try:
            for row in _watched(done, ray, "GPU" if gpus else "CPU"):
                if row["error"]:
                    raise SfdaError(row["error"])
                yield row["name"]
        except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError):
            raise SfdaError(WORKER_DIED) from None


def _watched(dataset: Any, ray: Any, needed: str) -> Iterator[Any]:
    """The dataset's rows. Ray would wait for ever, in silence, on a cluster that cannot run it."""
    rows: Queue[Any] = Queue()

    def pump() -> None:
        try:
            for row in dataset.iter_rows():
                rows.put(row)
            rows.put(None)
        except Exception as error:
            rows.put(error)

    Thread(target=pump, daemon=True).start()
    lacking_since = None
    while True:
        try:
            row = rows.get(timeout=1)
        except Empty:
            if ray.cluster_resources().get(needed, 0) >= 1:
                lacking_since = None
            elif lacking_since is None:
                lacking_since = monotonic()
                warn(f"The Ray cluster has no {needed}. Waiting {SECONDS_WITHOUT_WORKER} seconds.")
            elif monotonic() - lacking_since > SECONDS_WITHOUT_WORKER:
                other = ", or leave out --gpu-id" * (needed == "GPU")
                raise SfdaError(
                    f"The Ray cluster has no {needed} for a worker. Add a node that has one{other}."
                ) from None
            continue
        if row is None:
            return
        if isinstance(row, Exception):
            raise row
        yield row


@contextmanager
def session(address: str | None, cpus: int) -> Iterator[Any]:
    """Ray, connected to the cluster at `address` or else to a private one on this machine."""
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"))
        if address is None and not ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
            os.environ.update(private_settings(Path(stack.enter_context(TemporaryDirectory()))))
        import ray
        import ray.data

        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
            if address is None:
                _start(ray, num_cpus=cpus, **quiet)
            else:
                _join(ray, address, **quiet)
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        yield ray


def private_settings(home: Path) -> dict[str, str]:
    """The environment in which a Ray head talks to nothing beyond this machine.

    Even with reporting off, it asks the cloud providers' metadata addresses where it runs, unless
    its home folder has the cluster launcher's file. So it gets a home folder of its own.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    settings = {_CLUSTER_SWITCH: "0", "PYTHONUSERBASE": site.getuserbase()}
    # Some heads would report that reporting is off.
    settings |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": ""}
    return settings | dict.fromkeys(_HOME, str(home))


def _start(ray: Any, **options: Any) -> None:
    try:
        ray.init("local", include_dashboard=False, **options)
    except Exception as error:  # Ray raises this very class when it times out.
        raise SfdaError(
            f"Ray did not start: {str(error).rstrip('.')}. Run the command again, or leave "
            "out --backend: --n-process also works without Ray."
        ) from None
    if ray.util.get_node_ip_address() not in ("127.0.0.1", "::1"):
        warn(f"Ray listens on the network. Set {_CLUSTER_SWITCH}=0 before you import it.")


def _join(ray: Any, address: str, **options: Any) -> None:
    parts = re.fullmatch(r"\[?([^/\[\]]+)\]?:(\d{1,5})", address)
    if not parts and address != "auto":
        raise SfdaError(
            f'--address cannot be "{address}". Give the head node\'s HOST:PORT, or auto.'
        )
    try:
        if parts:
            # Ray itself keeps trying for many minutes.
            socket.create_connection((parts[1], int(parts[2])), SECONDS_TO_CONNECT).close()
        ray.init(address, **options)
    except (OSError, OverflowError, ray.exceptions.AuthenticationError) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0].rstrip(".")
        raise SfdaError(
            f"--address {address}: cannot join a Ray cluster there ({cause}). "
            "Check the address with `ray status`, on one of the cluster's machines."
        ) from None


def _for_other_machines(setup: Setup) -> Setup:
    def absolute(name: str) -> str:
        return str(Path(name).resolve()) if Path(name).exists() else name

    return replace(
        setup,
        pipeline=absolute(setup.pipeline),
        mentions=setup.mentions and absolute(setup.mentions),
        terms=setup.terms.resolve() if isinstance(setup.terms, Path) else setup.terms,
        rules=tuple(map(absolute, setup.rules)),
        code=setup.code and setup.code.resolve(),
        # Ray shows each worker only the GPU that it was given.
        gpu_id=min(setup.gpu_id, 0),
    )


class _Actor:
    def __init__(self, setup: Setup, shards: Shards, home: Mapping[str, str] | None = None) -> None:
        os.environ.update(home or {})
        self.setup, self.shards = setup, shards
        self.worker: Worker | None = None

    def __call__(self, row: Mapping[str, Any]) -> dict[str, str]:
        # Errors are returned, because Ray wraps raised ones in pages of traceback.
        name, problem = str(row["name"]), ""
        try:
            # Ray Data would offer a chunk that kills its worker to new ones for ever.
            if self.shards.count_attempt(name) > ATTEMPTS:
                return {"name": name, "error": WORKER_DIED}
            self.worker = self.worker or Worker(self.setup, self.shards)
            self.worker.answer(name)
        except (SfdaError, OSError) as error:
            problem = f"On the Ray worker at {socket.gethostname()}: {error}"
        return {"name": name, "error": problem}
