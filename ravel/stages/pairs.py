"""The instance: pairs in five splits."""

import json

from ravel.dataset import read_dataset
from ravel.files import read_parquet, write_parquet, write_text
from ravel.instance.pairs import make_pairs
from ravel.instance.store import Selection
from ravel.model.text import Tokenizer
from ravel.stages.study import Study

MAX_LISTED = 4000
"""Train entities that an instance lists for the methods that need no labels."""


def run(study: Study, name: str) -> None:
    selection = Selection.read(study.data("answers", name))
    write_text(study.data("instance", name, "selection.json"), selection.model_dump_json(indent=2))
    if not selection.usable:
        print(selection.shortfall(name))
        return
    answers = read_parquet(study.data("answers", name, "answers.parquet"))
    tables = read_dataset(study.data("dataset", name))
    pairs = make_pairs(answers, tables, Tokenizer.load(selection.model), study.active.pairs, study.seed)
    pairs.attrs["model"] = selection.model.model_dump()
    # As one string, since pandas copies the attributes at every operation.
    train = tables.entities["entity"][tables.entities["split"] == "train"].unique()[:MAX_LISTED]
    pairs.attrs["train_entities"] = json.dumps(train.tolist())
    write_parquet(study.data("instance", name, "pairs.parquet"), pairs)
