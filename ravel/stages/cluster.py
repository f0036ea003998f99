"""Run jobs on a Ray cluster. Results come back as bytes, so the machines need share no disk."""

import logging
import os
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ravel.errors import RavelError
from ravel.stages.bench import Bench
from ravel.stages.study import RaySettings
from ravel.stages.work import Job, code_digest

try:
    import ray
except ImportError:
    raise RavelError("hardware.ray.address needs Ray; install it with pip install 'ravel-bench[ray]'") from None

TRIES = 3
"""A job that this many workers die on stops the stage."""


class Worker:
    """Lives as long as the driver, and keeps its model and its last bench."""

    def __init__(self) -> None:
        self.bench: Bench | None = None

    def code(self) -> str:
        return code_digest()

    def run(self, bench: Bench, job: Job) -> dict[str, bytes]:
        if self.bench is None or self.bench.identity != bench.identity:
            self.bench = bench
        with TemporaryDirectory() as folder:
            job(self.bench, Path(folder))
            return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


class Cluster:
    def __init__(self, settings: RaySettings, code: str) -> None:
        self.code = code
        self.kind: Any = ray.remote(num_cpus=settings.cpus, num_gpus=settings.gpus)(Worker)
        needs = {"CPU": settings.cpus, "GPU": settings.gpus}
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        count = sum(min(node.get(name, 0) // need for name, need in needs.items() if need) for node in nodes)
        if not count:
            raise RavelError(f"no node of the cluster has {settings.cpus} CPUs and {settings.gpus} GPUs for a worker")
        self.idle: list[Any] = []
        self.starting: dict[Any, Any] = {}
        """Workers take jobs only once they run, since the cluster may have no room for them yet."""
        for _ in range(int(count)):
            self._start()

    def _start(self) -> None:
        worker = self.kind.remote()
        self.starting[worker.code.remote()] = worker

    def run(self, bench: Bench, jobs: dict[Path, Job]) -> Iterator[Path]:
        """Fill each job's folder, and give it as it is finished."""
        shared, todo, tries = ray.put(bench), deque(jobs), dict.fromkeys(jobs, 0)
        running: dict[Any, tuple[Any, Path]] = {}
        while todo or running:
            while todo and self.idle:
                worker, folder = self.idle.pop(), todo.popleft()
                running[worker.run.remote(shared, jobs[folder])] = worker, folder
            [ref], _ = ray.wait([*running, *self.starting])
            if ref in self.starting:
                self._admit(ref)
                continue
            worker, folder = running.pop(ref)
            try:
                files = ray.get(ref)
            except ray.exceptions.RayActorError:
                tries[folder] += 1
                if tries[folder] == TRIES:
                    raise RavelError(f"{TRIES} workers died on one job; they may be out of memory") from None
                todo.appendleft(folder)
                self._start()
                continue
            except RavelError as error:
                raise RavelError(str(getattr(error, "cause", error))) from None
            self.idle.append(worker)
            for name, content in files.items():
                (folder / Path(name).name).write_bytes(content)
            yield folder

    def _admit(self, ref: Any) -> None:
        try:
            same = ray.get(ref) == self.code
        except ray.exceptions.RayActorError as error:
            raise RavelError(f"a worker did not start: {str(error).strip().splitlines()[-1]}") from None
        if not same:
            raise RavelError("a worker has other RAVEL code than this machine; install the same version on every node")
        self.idle.append(self.starting.pop(ref))


@cache
def connect(settings: RaySettings, code: str) -> Cluster:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        ray.init(settings.address, log_to_driver=False, logging_level=logging.ERROR, ignore_reinit_error=True)
    except (ConnectionError, ValueError) as error:
        raise RavelError(f"cannot reach a Ray cluster at {settings.address}: {str(error).splitlines()[0]}") from None
    return Cluster(settings, code)
