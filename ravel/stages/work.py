"""A stage's output is whole or absent, and its finished jobs outlive a kill."""

import hashlib
import shutil
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import FileLock, Timeout

from ravel.errors import RavelError
from ravel.files import digest, write_text
from ravel.instance.store import Selection
from ravel.progress import track
from ravel.stages.study import Study

if TYPE_CHECKING:
    from ravel.stages.bench import Bench

Key = TypeVar("Key", bound=Hashable)
Job = Callable[["Bench", Path], None]
"""Writes its result into a folder."""


@cache
def code_digest() -> str:
    return digest(*sorted(Path(__file__).parents[1].rglob("*.py")))


def fingerprint(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


def study_fingerprint(study: Study, *inputs: Path) -> str:
    """Changes with the code, with any setting that shapes results, and with the content of the inputs."""
    settings = study.model_dump_json(exclude={"hardware"})
    return fingerprint(code_digest(), settings, digest(study.data("model.json"), *inputs))


@contextmanager
def alone(folder: Path, what: Path) -> Iterator[None]:
    """Hold a lock that ends with the process."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise RavelError(f"another run is writing {what}; wait for it, or use another folder") from None
    with lock:
        yield


@dataclass
class Work:
    study: Study
    out: Path
    """Where to write. It takes the output's place when the stage succeeds."""
    journal: Path

    def skips(self, name: str) -> bool:
        """A type that gave no instance does not stop the others. Its later stages leave the reason in their folder."""
        selection = Selection.read(self.study.data("instance", name))
        if not selection.usable:
            write_text(self.out / "skipped.txt", selection.shortfall(name))
        return not selection.usable

    def run(self, bench: "Bench", jobs: dict[Key, Job], description: str) -> dict[Key, Path]:
        """The folder of each job, running those that an earlier try did not finish. A key's `repr` names its job."""
        folders = {key: self.journal / fingerprint(description, key) for key in jobs}
        todo = {folder.with_suffix(".partial"): jobs[key] for key, folder in folders.items() if not folder.exists()}
        if len(todo) < len(jobs):
            print(f"{description}: resuming after {len(jobs) - len(todo)} of {len(jobs)} jobs")
        for folder in todo:
            _empty(folder)
        if self.study.hardware.ray.address:
            from ravel.stages.cluster import connect

            finished = connect(self.study.hardware.ray, code_digest()).run(bench, todo)
        else:
            finished = (job(bench, folder) or folder for folder, job in todo.items())
        for _ in track(range(len(todo)), description):
            folder = next(finished)
            folder.rename(folder.with_suffix(""))
        return folders


@contextmanager
def working(study: Study, output: tuple[str, ...], *inputs: Path) -> Iterator[Work]:
    """Make the folder `data/OUTPUT`. Jobs of an earlier try count if the code, settings and `inputs` were the same."""
    final, home = study.data(*output), study.data(".work", *output)
    with alone(home, final):
        work = Work(study, _empty(home / "out"), home / "jobs" / study_fingerprint(study, *inputs))
        yield work
        final.parent.mkdir(parents=True, exist_ok=True)
        if final.exists():
            final.rename(_empty(home / "jobs" / "replaced") / "out")
        work.out.rename(final)
        shutil.rmtree(home / "jobs", ignore_errors=True)


def _empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder
