"""An instance in the JSON layout that the RAVEL authors' code reads."""

import json
from pathlib import Path

import pandas as pd

from ravel.files import write_text
from ravel.instance.store import Selection, load_pairs
from ravel.manifest import Manifest
from ravel.model.text import Tokenizer
from ravel.text import fill


def export(instance: Path, out: Path) -> list[Path]:
    """Write the files under the authors' names, and return their paths."""
    pairs, card, manifest = load_pairs(instance), Selection.read(instance).model, Manifest.read(instance)
    entity_type = Path(manifest.parameters["type"] if manifest else instance.resolve()).name
    stem, files = f"{Path(card.name).name}_{entity_type}", {}
    kind, stage = pairs["split"].str.partition("_")[0], pairs["split"].str.rpartition("_")[2].replace("dev", "val")
    keys = pairs["attribute"].where(kind == "train", pairs["base_template"]) + "-" + stage
    for name, examples in _examples(pairs).groupby(kind.where(kind == "train", kind + "_test")):
        files[f"{stem}_{name}"] = {key: rows.to_dict("records") for key, rows in examples.groupby(keys, sort=False)}
    files[f"{stem}_prompt_to_entity_position"] = _positions(pairs, Tokenizer.load(card))
    asking = pairs.groupby("attribute", sort=False)["base_template"].unique()
    files[f"ravel_{entity_type}_attribute_to_prompts"] = asking.map(list).to_dict()
    for name, content in files.items():
        write_text(out / f"{name}.json", json.dumps(content, ensure_ascii=False))
    return [out / f"{name}.json" for name in files]


def _examples(pairs: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "input": list(map(fill, pairs["base_template"], pairs["base_entity"])),
        "label": pairs["base_answer"],
        "source_input": list(map(fill, pairs["source_template"], pairs["source_entity"])),
        "source_label": pairs["source_answer"],
        "inv_label": pairs["source_answer"],
        "split": pairs["base_template"],
        "source_split": pairs["source_template"],
        "entity": pairs["base_entity"],
        "source_entity": pairs["source_entity"],
    }
    return pd.DataFrame(columns)


def _positions(pairs: pd.DataFrame, tokenizer: Tokenizer) -> dict[str, int]:
    """Per template, the entity's last token counted back from the prompt's end, where -1 is the last token."""
    templates, entities = ([*pairs[f"base_{part}"], *pairs[f"source_{part}"]] for part in ("template", "entity"))
    offsets = pd.Series([site - len(tokens) for tokens, site, _ in tokenizer.locate(templates, entities)], templates)
    return offsets.groupby(level=0).agg(lambda found: found.mode().iloc[0]).to_dict()
