"""The model's answers, and what the accuracy filter keeps."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from ravel.dataset import read_dataset
from ravel.errors import RavelError
from ravel.files import write_parquet, write_text
from ravel.instance.quiz import Answerer, Part, Quiz, answer
from ravel.instance.select import select
from ravel.model.greedy import Continuation
from ravel.stages.bench import Bench
from ravel.stages.model import check
from ravel.stages.study import Study
from ravel.stages.work import Job, Work, fingerprint, working


def run(study: Study, name: str) -> None:
    check(study, study.card)
    dataset = study.data("dataset", name)
    with working(study, ("answers", name), dataset) as work:
        bench = Bench.of(study)
        quiz = Quiz(_JobAnswerer(bench.model, work, bench), read_dataset(dataset))
        answers, selection = select(quiz, name, study.active.filter, study.seed)
        if not selection.usable and study.types == [name]:
            raise RavelError(selection.shortfall(name))
        write_parquet(work.out / "answers.parquet", answers)
        write_text(work.out / "selection.json", selection.model_dump_json(indent=2))
    for attribute, report in selection.attributes.items():
        print(f"{attribute}: " + (f"dropped, {report.dropped}" if report.dropped else f"{report.after:.1f}% right"))


@dataclass
class _JobAnswerer(Answerer):
    """Answers each part as a job, so that on a cluster this process needs only the tokenizer."""

    work: Work
    bench: Bench

    @cached_property
    def room(self) -> int:
        return int((self.work.run(self.bench, {0: _room}, "Loading the model")[0] / "room").read_text())

    def answers(self, parts: list[Part], description: str) -> Iterator[list[Continuation]]:
        jobs: dict[tuple[int, str], Job] = {
            (i, fingerprint([tokens for tokens, _ in part])): partial(_answer, part) for i, part in enumerate(parts)
        }
        for folder in self.work.run(self.bench, jobs, description).values():
            said = json.loads((folder / "said.json").read_bytes())
            yield [Continuation(text, tuple(tokens), clear) for text, tokens, clear in said]


def _room(bench: Bench, out: Path) -> None:
    write_text(out / "room", str(Answerer(bench.model).room))


def _answer(part: Part, bench: Bench, out: Path) -> None:
    write_text(out / "said.json", json.dumps(answer(bench.model, part)))
