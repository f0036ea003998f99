"""The accuracy filter: the best templates, then attributes, then a set number of entities.

Asking everything is wasteful, so both templates and entities race: all get a few questions, the better ones more.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ravel.dataset.split import MIN_TEMPLATES, SPLITS
from ravel.errors import RavelError
from ravel.instance.quiz import Quiz
from ravel.instance.settings import FilterSettings
from ravel.instance.store import AttributeReport, Selection

MIN_UNCOMMON = 4
"""In each split, this many entities must have another answer than the commonest."""
ROUNDS = ((1, 2.0, 10), (3, 1.25, 5), (None, 1.0, 0))
"""Templates asked per attribute, entities that go on as a multiple of those wanted, and slack in the floor."""


def select(quiz: Quiz, name: str, settings: FilterSettings, seed: int) -> tuple[pd.DataFrame, Selection]:
    """The model's answers on what is kept of the type `name`, and the account of the choice.

    There are no answers if too few attributes are left.
    """
    return _Filter(quiz, name, settings).run(seed)


@dataclass
class _Filter:
    quiz: Quiz
    name: str
    settings: FilterSettings
    reports: dict[str, AttributeReport] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tables = self.quiz.tables
        self.splits = self.tables.entities.drop_duplicates("entity").set_index("entity")["split"]
        self.candidates = self.splits.index[: self.settings.candidates].tolist()
        self.wanted = self.settings.entities_of.get(self.name, self.settings.entities)
        self.pinned = self.settings.attributes_of.get(self.name, [])
        self.reports = {attribute: AttributeReport() for attribute in self.tables.spec.attributes}
        if unknown := set(self.pinned) - set(self.reports):
            raise RavelError(f"{self.name} has no attribute {min(unknown)!r}; it has {', '.join(self.reports)}")
        if len(self.candidates) < self.wanted:
            raise RavelError(
                f"{self.name} has {len(self.candidates)} candidate entities, fewer than the {self.wanted} to keep; "
                "lower filter.entities or filter.entities_of, or raise filter.candidates"
            )

    def run(self, seed: int) -> tuple[pd.DataFrame, Selection]:
        templates, answers = self._eligible(), None
        if self._selection().usable:
            templates = self._screen(templates, seed)
        while answers is None and self._selection().usable:
            answers = self._race(templates[templates["attribute"].isin(self._selection().kept)])
        return pd.DataFrame() if answers is None else answers, self._selection()

    def _selection(self) -> Selection:
        return Selection(
            model=self.quiz.model.card,
            candidates=len(self.candidates),
            entities=self.wanted,
            prompts=len(self.quiz.replies),
            needed=max(2, len(self.pinned)),
            attributes=self.reports,
        )

    def _eligible(self) -> pd.DataFrame:
        templates = self.tables.templates
        templates = templates[templates["entity"].isna()]
        counts = templates.groupby(["attribute", "split"]).size()
        for attribute, report in self.reports.items():
            if self.pinned and attribute not in self.pinned:
                report.dropped = "not among the pinned attributes"
            elif short := [split for split in SPLITS if counts.get((attribute, split), 0) < MIN_TEMPLATES]:
                report.dropped = f"fewer than {MIN_TEMPLATES} templates in {short[0]}"
        return templates[templates["attribute"].isin(self._selection().kept)]

    def _screen(self, templates: pd.DataFrame, seed: int) -> pd.DataFrame:
        """The best templates of each attribute and split, best first."""
        sample = np.random.default_rng(seed).permutation(self.candidates)[: self.settings.screen].tolist()
        first = self.quiz.ask(templates, sample[: -(-len(sample) // 3)])
        for attribute, accuracy in _accuracy(first).items():
            self.reports[attribute].before = accuracy
        templates = self._best(templates, first, 1.5)
        return self._best(templates, self.quiz.ask(templates, sample), 1)

    def _best(self, templates: pd.DataFrame, grid: pd.DataFrame, factor: float) -> pd.DataFrame:
        right = grid.groupby(["attribute", "template"])["correct"].sum()
        ranked = templates.join(right, on=["attribute", "template"]).sort_values(
            "correct", ascending=False, kind="stable"
        )
        quota = np.where(ranked["split"] == "train", self.settings.train_templates, self.settings.held_out_templates)
        return ranked[ranked.groupby(["attribute", "split"]).cumcount() < factor * quota].drop(columns="correct")

    def _race(self, templates: pd.DataFrame) -> pd.DataFrame | None:
        """The answers on the best entities, or None after dropping an attribute."""
        entities, floor = self.candidates, 0 if self.pinned else self.settings.floor
        for depth, factor, slack in ROUNDS:
            asked = templates[templates["split"] == "train"].groupby("attribute").head(depth) if depth else templates
            grid = self.quiz.ask(asked, entities)
            known = grid.groupby("entity", sort=False)["correct"].mean().sort_values(ascending=False, kind="stable")
            best, going = set(known.index[: self.wanted]), set(known.index[: round(factor * self.wanted)])
            entities = [entity for entity in entities if entity in going]
            grid = grid[grid["entity"].isin(best)]
            accuracy = _accuracy(grid)
            for attribute in accuracy.index:
                self.reports[attribute].after = accuracy[attribute]
            if accuracy.min() < floor - slack:
                self.reports[accuracy.idxmin()].dropped = (
                    f"{accuracy.min():.1f}% right on the best {self.wanted} entities and its best "
                    f"{(asked['attribute'] == accuracy.idxmin()).sum()} template(s), under the floor of {floor:g}%"
                )
                return None
        grid = grid.assign(repeatable=self.quiz.repeatable(grid), entity_split=grid["entity"].map(self.splits))
        return grid.rename(columns={"split": "template_split"}) if self._varied(grid) else None

    def _varied(self, grid: pd.DataFrame) -> bool:
        usable = grid[grid["repeatable"]].drop_duplicates(["attribute", "entity"])
        for attribute in grid["attribute"].unique():
            for split in SPLITS:
                counts = usable["value"][
                    (usable["attribute"] == attribute) & (usable["entity_split"] == split)
                ].value_counts()
                if (uncommon := counts.iloc[1:].sum()) < MIN_UNCOMMON:
                    self.reports[attribute].dropped = (
                        f"too few distinct answers: {uncommon} of the kept {split} entities differ from the "
                        f"commonest answer, and pairs need {MIN_UNCOMMON}"
                    )
                    return False
        return True


def _accuracy(grid: pd.DataFrame) -> pd.Series:
    return 100 * grid.groupby("attribute")["correct"].mean().fillna(0)
