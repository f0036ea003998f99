"""The instance: pairs in five splits."""

import json

import pyarrow as pa

from ravel.dataset import read_dataset
from ravel.files import read_parquet, write_text
from ravel.instance.pairs import make_pairs
from ravel.instance.store import Selection
from ravel.manifest import Manifest
from ravel.model.text import Tokenizer
from ravel.stages.study import Study
from ravel.stages.work import working

MAX_LISTED = 4000
"""Train entities that an instance lists for the methods that need no labels."""


def run(study: Study, name: str) -> None:
    selection = Selection.read(study.data("answers", name))
    with working(study, ("instance", name)) as work:
        if not selection.usable:
            write_text(work.out / "selection.json", selection.model_dump_json(indent=2))
            print(selection.shortfall(name))
            return
        answers = read_parquet(study.data("answers", name, "answers.parquet"))
        tables, tokenizer = read_dataset(study.data("dataset", name)), Tokenizer.load(selection.model)
        pairs = make_pairs(answers, tables, tokenizer, study.active.pairs, study.seed)
        train = tables.entities["entity"][tables.entities["split"] == "train"].unique()[:MAX_LISTED]
        # The entities are one string, since pandas copies the attributes at every operation.
        pairs.attrs = {"model": selection.model.model_dump(), "train_entities": json.dumps(train.tolist())}
        settings = study.active.model_dump(include={"filter", "pairs"})
        Manifest(
            kind="instance",
            parameters={"type": name, "seed": study.seed, "dataset": tables.parameters, **settings},
            model=pairs.attrs["model"],
            tokenizer=tokenizer.fingerprint(),
            licences=tables.spec.licences,
        ).write(
            work.out,
            {"pairs": pa.Table.from_pandas(pairs, preserve_index=False)},
            {"selection.json": selection.model_dump_json(indent=2)},
        )
