"""Print how far the bundled values agree with the published ones on shared entities, as a Markdown table."""

from pathlib import Path

import pandas as pd
import typer

from ravel.dataset import DatasetSettings, build_dataset
from ravel.matchers import make_matcher
from ravel.sources.tables import AttributeSpec

TYPES = ("city", "nobel", "verb", "object", "occupation")


def agrees(pairs: pd.DataFrame, spec: AttributeSpec) -> list[bool]:
    """Whether some published value, taken as a model's answer, would be right for the bundled entity."""
    matcher = make_matcher(spec, {*pairs.bundled.explode(), *pairs.published.explode()}, None)

    def read(values: list[str]) -> list[str]:
        return [reading.value for value in values if (reading := matcher.read(value))]

    return [
        any(matcher.accepts(value, read(ours) if spec.matcher == "consistent" else ours) for value in read(theirs))
        for ours, theirs in zip(pairs.bundled, pairs.published, strict=True)
    ]


def known_values(type: str, settings: DatasetSettings) -> pd.Series:
    entities = build_dataset(type, settings, seed=0).entities
    entities = entities[entities["values"].map(bool)]
    return entities.set_index(["attribute", entities.entity.str.casefold()])["values"].rename(settings.source)


def main(archive: Path | None = None, differences: bool = False) -> None:
    """Compare all five types. With --differences, list each disagreement under its row."""
    print("| type | attribute | shared entities | agree |\n|---|---|--:|--:|")
    for type in TYPES:
        bundled = DatasetSettings()
        specs = build_dataset(type, bundled, seed=0).spec.attributes
        sources = [bundled, DatasetSettings(source="published", archive=archive)]
        shared = pd.concat([known_values(type, settings) for settings in sources], axis=1, join="inner")
        for attribute, pairs in shared.groupby("attribute", sort=False):
            same = pd.Series(agrees(pairs, specs[attribute]), pairs.index)
            print(f"| `{type}` | {attribute} | {len(pairs):,} | {same.mean():.1%} |")
            if differences:
                for (_, entity), ours, theirs in pairs[~same].itertuples():
                    print(f"    {entity}: bundled {'|'.join(ours)}, published {'|'.join(theirs)}")


if __name__ == "__main__":
    typer.run(main)
