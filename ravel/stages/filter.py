"""The model's answers, and what the accuracy filter keeps."""

from ravel.dataset import read_dataset
from ravel.errors import RavelError
from ravel.files import write_parquet, write_text
from ravel.instance.select import select
from ravel.stages.loading import pinned_model
from ravel.stages.model import check
from ravel.stages.study import Study


def run(study: Study, name: str) -> None:
    check(study, study.card)
    tables = read_dataset(study.data("dataset", name))
    answers, selection = select(pinned_model(study), tables, name, study.active.filter, study.seed)
    if not selection.usable and study.types == [name]:
        raise RavelError(selection.shortfall(name))
    write_parquet(study.data("answers", name, "answers.parquet"), answers)
    write_text(study.data("answers", name, "selection.json"), selection.model_dump_json(indent=2))
    for attribute, report in selection.attributes.items():
        print(f"{attribute}: " + (f"dropped, {report.dropped}" if report.dropped else f"{report.after:.1f}% right"))
