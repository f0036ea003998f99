"""Draw base and source prompts from a model's answers, split by split."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from ravel.errors import RavelError
from ravel.instance.quiz import listed_values, template_matchers
from ravel.instance.settings import PairSettings
from ravel.matchers import Matcher
from ravel.model.text import Tokenizer
from ravel.sources.tables import Tables
from ravel.text import names

SPLITS = {
    "train": ("train", "train"),
    "entity_dev": ("dev", "train"),
    "entity_test": ("test", "train"),
    "context_dev": ("train", "dev"),
    "context_test": ("train", "test"),
}
"""The split of each one's entities, and of its templates."""
MAX_SHARE = 0.1
"""When sources are drawn, a value that has a larger share of the answers counts as having this one."""
PATIENCE = 2000
"""Draws in a row that give no new pair before a split counts as exhausted."""
COLUMNS = ["split", "attribute", "base_entity", "base_template", "base_answer", "base_value"]
COLUMNS += ["source_entity", "source_template", "source_answer", "source_value", "source_kind"]


def make_pairs(
    answers: pd.DataFrame, tables: Tables, tokenizer: Tokenizer, settings: PairSettings, seed: int
) -> pd.DataFrame:
    matchers = template_matchers(tables)
    usable = _unambiguous(answers[answers["repeatable"]], tables, matchers)
    sited = cache(lambda template, entity: tokenizer.locate([template], [entity])[0].has_site)
    rows = []
    for split, (entity_split, template_split) in SPLITS.items():
        asking = (
            answers[answers["template_split"] == template_split].groupby("attribute", sort=False)["template"].unique()
        )
        sentences = _sentences(tables.templates, template_split, tied_follow=split.startswith("entity"))
        here = usable[(usable["entity_split"] == entity_split) & (usable["template_split"] == template_split)]
        for attribute in asking.index:
            contexts = {"same": list(asking[attribute]), "other": [t for ts in asking.drop(attribute) for t in ts]}
            rng = random.Random(f"{seed} {split} {attribute}")
            draw = _Draw(here[here["attribute"] == attribute], contexts, sentences, matchers, sited, rng)
            pairs = draw.pairs(getattr(settings, split.rpartition("_")[2]))
            if not pairs:
                raise RavelError(f"no pair for {attribute} can be made in {split}; keep more entities or templates")
            rows += [(split, attribute, *pair) for pair in pairs]
    return pd.DataFrame(rows, columns=COLUMNS)


def _unambiguous(answers: pd.DataFrame, tables: Tables, matchers: dict[tuple[str, str], Matcher]) -> pd.DataFrame:
    """One spelling per value and template, and no answer that begins another value's up to a mark."""
    keys = ["attribute", "template", "value"]
    spellings = answers.value_counts([*keys, "answer"], sort=False).sort_values(ascending=False, kind="stable")
    answers = answers.merge(spellings.groupby(level=keys).head(1).index.to_frame(index=False))
    listed = listed_values(tables)
    kept = []
    for (attribute, template), rows in answers.groupby(["attribute", "template"], sort=False):
        spans = rows["answer"].str.strip().str.casefold()
        given = set(spans)
        known = set(zip(spans, rows["value"], strict=True))
        longer = (text for text in listed.get(attribute, []) if not given.isdisjoint(_beginnings(text.casefold())))
        readings = (matchers[attribute, template].read(text) for text in longer)
        known |= {(reading.span.casefold(), reading.value) for reading in readings if reading}
        begun = defaultdict(set)
        for text, value in known:
            for beginning in _beginnings(text):
                begun[beginning].add(value)
        kept.append(rows[[begun[span] <= {value} for span, value in zip(spans, rows["value"], strict=True)]])
    return pd.concat(kept)


def _beginnings(text: str) -> list[str]:
    return [text[: mark.start()] for mark in re.finditer(r"[\W_]", text)]


def _sentences(templates: pd.DataFrame, split: str, tied_follow: bool) -> dict[str, list[str]]:
    """Entity templates by the entity that they are tied to, the free ones under the empty name."""
    sentences = templates[templates["attribute"].isna()]
    sentences = sentences[(sentences["split"] == split) | (tied_follow & sentences["entity"].notna())]
    return sentences.groupby(sentences["entity"].fillna(""))["template"].agg(list).to_dict()


@dataclass
class _Draw:
    """Pairs for one attribute in one split."""

    answers: pd.DataFrame
    contexts: dict[str, list[str]]
    sentences: dict[str, list[str]]
    matchers: dict[tuple[str, str], Matcher]
    sited: Callable[[str, str], bool]
    rng: random.Random

    def __post_init__(self) -> None:
        self.by_template: dict[str, list[Any]] = defaultdict(list)
        self.by_value: dict[str, list[Any]] = defaultdict(list)
        for row in self.answers.itertuples():
            self.by_template[row.template].append(row)
            self.by_value[row.value].append(row)
        self.values = list(self.by_value)
        self.weights = [min(len(rows) / len(self.answers), MAX_SHARE) for rows in self.by_value.values()]
        has_sentences = "" in self.sentences or self.answers["entity"].isin(list(self.sentences)).any()
        self.kinds = [*self.contexts, "entity"] if has_sentences else list(self.contexts)

    def pairs(self, count: int) -> list[tuple[str, ...]]:
        """Up to `count` distinct pairs, with the kinds of source in turn."""
        found: dict[tuple[str, ...], None] = {}
        failures: Counter[int] = Counter()
        while self.values and len(found) < count and failures[len(found)] < PATIENCE:
            failures[len(found)] += 1
            if pair := self._pair(self.kinds[len(found) % len(self.kinds)]):
                found[pair] = None
        return list(found)

    def _pair(self, kind: str) -> tuple[str, ...] | None:
        # The source's value is drawn first, and keeps its draw while a base is sought.
        source = self.rng.choice(self.by_value[self.rng.choices(self.values, self.weights)[0]])
        bases = self.by_template[source.template]
        base = next((base for base in self.rng.choices(bases, k=64) if self._differ(base, source)), None)
        contexts = self.contexts.get(kind) or self.sentences.get(source.entity, []) + self.sentences.get("", [])
        if base is None or not contexts:
            return None
        context = self.rng.choice(contexts)
        if names(context, base.entity) or names(context, source.entity) or not self.sited(context, source.entity):
            return None
        sides = ((base, base.template), (source, context))
        return *(cell for row, template in sides for cell in (row.entity, template, row.answer, row.value)), kind

    def _differ(self, base: Any, source: Any) -> bool:
        accepts = self.matchers[base.attribute, base.template].accepts
        return not any(
            one.answer.startswith(other.answer) or accepts(one.value, other.accepted)
            for one, other in ((base, source), (source, base))
        )
