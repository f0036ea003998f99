"""Ask a model about entities, once per prompt, and judge its greedy answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from ravel.matchers import Matcher, make_matcher
from ravel.model.greedy import Continuation, batches, continue_greedily
from ravel.model.load import Model
from ravel.progress import track
from ravel.sources.tables import Tables
from ravel.text import fill, names

MAX_ANSWER_TOKENS = 16

Question = tuple[str, str, str]
"""An attribute, a template and an entity."""


class Reply(NamedTuple):
    said: str | None = None
    """None if the prompt cannot be used."""
    answer: str | None = None
    value: str | None = None


def listed_values(tables: Tables) -> pd.Series:
    """The distinct values of each attribute that has any."""
    return tables.entities.explode("values").dropna(subset="values").groupby("attribute")["values"].unique()


def template_matchers(tables: Tables) -> dict[tuple[str, str], Matcher]:
    """The matcher of each attribute and template."""
    values = listed_values(tables)
    make = cache(lambda name, form: make_matcher(tables.spec.attributes[name], values.get(name, []), form or None))
    asking = tables.templates.dropna(subset="attribute").fillna({"form": ""})
    return {(row.attribute, row.template): make(row.attribute, row.form) for row in asking.itertuples()}


Part = list[tuple[list[int], Matcher]]
"""Prompts that are answered together, each with the matcher that says when enough has been read."""


def answer(model: Model, part: Part) -> list[Continuation]:
    runner = model.runner()
    ends = {i: runner.tree.add(tokens) for i, (tokens, _) in enumerate(part)}
    said = continue_greedily(runner, model.tokenizer, ends, lambda i, text: part[i][1].is_open(text), MAX_ANSWER_TOKENS)
    return list(said.values())


@dataclass
class Answerer:
    """Answers in this process. A subclass may hand the parts to others."""

    model: Model

    @cached_property
    def room(self) -> int:
        return self.model.runner().room

    def answers(self, parts: list[Part], description: str) -> Iterable[list[Continuation]]:
        return (answer(self.model, part) for part in track(parts, description))


class Quiz:
    def __init__(self, answerer: Answerer, tables: Tables) -> None:
        self.answerer, self.model, self.tables, self.spec = answerer, answerer.model, tables, tables.spec.attributes
        self.matchers = template_matchers(tables)
        entities = tables.entities
        self.values = dict(
            zip(zip(entities["attribute"], entities["entity"], strict=True), entities["values"], strict=True)
        )
        self.replies: dict[Question, Reply] = {}
        self._continuations: dict[Question, Continuation] = {}

    def ask(self, templates: pd.DataFrame, entities: Sequence[str]) -> pd.DataFrame:
        """A row per template and entity. `correct` is 1 or 0, or NaN where the prompt cannot be used."""
        grid = templates[["attribute", "template", "split"]].merge(pd.DataFrame({"entity": entities}), how="cross")
        questions = _questions(grid)
        self._generate([question for question in questions if question not in self.replies])
        replies = [self.replies[question] for question in questions]
        grid[list(Reply._fields)] = pd.DataFrame(replies, columns=Reply._fields, dtype=object)
        values = self._majorities(grid)
        keys = [(attribute, entity) for attribute, _, entity in questions]
        grid["accepted"] = accepted = [list(values.get(key, self.values.get(key, []))) for key in keys]
        grid["correct"] = [
            np.nan if said is None else float(value is not None and self.matchers[question[:2]].accepts(value, right))
            for question, (said, _, value), right in zip(questions, replies, accepted, strict=True)
        ]
        return grid

    def repeatable(self, grid: pd.DataFrame) -> np.ndarray:
        """Per row: is it correct, and does the answer tokenize back to tokens that rounding could not have changed?"""
        right = grid[grid["correct"] == 1]
        prompts = list(map(fill, right["template"], right["entity"]))
        answers = self.model.tokenizer.answers(prompts, right["answer"].tolist())
        said = [self._continuations[question] for question in _questions(right)]
        same = [tuple(a) == s.tokens[: min(len(a), s.clear)] for a, s in zip(answers, said, strict=True)]
        return grid.index.isin(right.index[np.array(same, bool)])

    def _majorities(self, grid: pd.DataFrame) -> dict[tuple[str, str], list[str]]:
        """Where no answer is right as such, the right one is the model's commonest on the train templates."""
        own = grid[grid["attribute"].isin([name for name, spec in self.spec.items() if spec.matcher == "consistent"])]
        votes = own[own["split"] == "train"].groupby(["attribute", "entity", "value"], sort=False).size()
        winners = votes.sort_values(ascending=False, kind="stable").groupby(level=[0, 1]).head(1).index
        nothing: dict[tuple[str, str], list[str]] = {
            key: [] for key in zip(own["attribute"], own["entity"], strict=True)
        }
        return nothing | {(attribute, entity): [value] for attribute, entity, value in winners}

    def _generate(self, questions: list[Question]) -> None:
        prompts = self.model.tokenizer.locate([q[1] for q in questions], [q[2] for q in questions])
        self.replies.update(dict.fromkeys(questions, Reply()))
        usable = sorted(
            (p.tokens, p.site, q) for p, q in zip(prompts, questions, strict=True) if p.has_site and not names(*q[1:])
        )
        costs = [len(tokens) - site + 6 for tokens, site, _ in usable]
        parts = [
            [(usable[i][0], self.matchers[usable[i][2][:2]]) for i in part]
            for part in batches(costs, 5 * self.answerer.room)
        ]
        said = chain.from_iterable(self.answerer.answers(parts, f"Asking {len(usable):,} questions"))
        for (_, _, question), continuation in zip(usable, said, strict=True):
            self._continuations[question], self.replies[question] = continuation, self._read(question, continuation)

    def _read(self, question: Question, said: Continuation) -> Reply:
        attribute, template, entity = question
        matcher, spec = self.matchers[attribute, template], self.spec[attribute]
        reading = matcher.read(said.text)
        if reading is None or reading.span == said.text:  # cut off at the limit, so it could still run on
            return Reply(said.text)
        # A model that copies a word from its prompt agrees with itself and knows nothing.
        echo = spec.matcher == "consistent" and not spec.forms and names(fill(template, entity), reading.value)
        return Reply(said.text) if echo else Reply(said.text, *reading)


def _questions(grid: pd.DataFrame) -> list[Question]:
    return list(zip(*(grid[column].tolist() for column in ("attribute", "template", "entity")), strict=True))
