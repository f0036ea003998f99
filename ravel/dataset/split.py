"""The 50/25/25 split of entities and templates."""

import random
from collections.abc import Iterable
from dataclasses import replace

from ravel.sources.tables import Tables

SPLITS = ("train", "dev", "test")
MIN_TEMPLATES = 4
"""An attribute needs this many templates in each split."""


def split_tables(tables: Tables, seed: int) -> Tables:
    """Add the `split` columns. Each attribute's templates are split apart, and a tied sentence follows its entity."""
    entities, templates = tables.entities, tables.templates
    entity_splits = _deal(entities.entity.unique(), f"{seed} entities")
    splits = templates.entity.map(entity_splits).astype(object)
    free = templates[templates.entity.isna()]
    for attribute, group in free.groupby(free.attribute.fillna("")):
        splits[group.index] = group.template.map(_deal(group.template, f"{seed} templates {attribute}"))
    return replace(
        tables,
        entities=entities.assign(split=entities.entity.map(entity_splits)),
        templates=templates.assign(split=splits.infer_objects()),
    )


def _deal(items: Iterable[str], seed: str) -> dict[str, str]:
    """The result depends on the set of items and the seed, and not on the order of a file's rows."""
    shuffled = sorted(set(items))
    random.Random(seed).shuffle(shuffled)
    quarter = (len(shuffled) + 1) // 4
    splits = ["train"] * (len(shuffled) - 2 * quarter) + ["dev"] * quarter + ["test"] * quarter
    return dict(zip(shuffled, splits, strict=True))
