"""The archive's templates: mended, and each given the answer form that it asks for."""

import re

import pandas as pd

from ravel.sources.published_archive import Release
from ravel.sources.tables import Spellings
from ravel.text import names

_DEGREES = {"° [NSEW]": "hemisphere", r"[0-9]": "signed"}
_CATEGORIES = ("animal", "plant", "non-living thing")
FORM_CUES = {
    "Latitude": _DEGREES,
    "Longitude": _DEGREES,
    "Timezone": {"UTC": "offset", "IANA|/": "zone"},
    "Gender": {"for$": "possessive", "": "noun"},
    "Category": {**{f"%s is (a type of )?{name}:$": f"is {name}" for name in _CATEGORIES}, "": "living"},
    "Size": {"meter": "word", "": "symbol"},
    "Texture": {'"soft": "$': "is soft", "": "adjective"},
    "Gender Bias": {"for$": "possessive", "because$": "subject", "by$": "reflexive", "": "adjective"},
}
"""Per attribute, the first pattern found in a template gives its form. With none found, any form is accepted."""
ADDED_FORMS: dict[str, dict[str, Spellings]] = {
    "Category": {f"is {name}": {v: ["yes" if v == name else "no"] for v in _CATEGORIES} for name in _CATEGORIES},
    "Gender Bias": {"reflexive": {"male": ["himself"], "female": ["herself"]}},
}
"""Forms that the archive asks for and the bundled templates do not."""
_GLUED = re.compile(r"\w%s|%s\w")


def read_templates(release: Release, entities: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The templates in the archive's own splits, and what was dropped, mended or found amiss."""
    asking = pd.DataFrame(
        [
            (text, attribute, None, _infer_form(attribute, text), release.prompt_to_split[text])
            for attribute, texts in release.attribute_to_prompts.items()
            for text in texts
        ],
        columns=["template", "attribute", "entity", "form", "split"],
    )
    sentences = pd.DataFrame({"template": text, **dict(about)} for text, about in release.entity_prompts.items())
    splits = dict(zip(entities.entity, entities.split, strict=True))
    notes = []

    def report(count: int, what: str) -> None:
        if count:
            notes.append(what.format(f"{count:,}"))

    for flawed, flaw in [
        (sentences.template.map(_GLUED.search).notna(), "glue letters to the entity"),
        (sentences.template.isin(asking.template), "are also attribute templates"),
        (sentences.entity.notna() & ~sentences.entity.isin(splits), "are tied to a dropped entity"),
    ]:
        report(flawed[sentences.index].sum(), f"dropped {{}} entity templates that {flaw}")
        sentences = sentences[~flawed[sentences.index]]
    for kind, frame in [("attribute", asking), ("entity", sentences)]:
        report(frame.template.str.endswith(" ").sum(), f"removed the space at the end of {{}} {kind} templates")
    report(asking.template.str.startswith("%s").sum(), "kept {} attribute templates that begin with the entity")
    report(
        sum(names(template, entity) for template in asking.template.tolist() for entity in splits),
        "in {} combinations an attribute template already names the entity; no pair uses them",
    )
    tied = sentences.dropna(subset="entity")
    report(
        (tied.entity.map(splits) != tied.split).sum(),
        "kept the archive's split for {} sentences that lie in another split than their entity",
    )
    for attribute, forms in asking.groupby("attribute").form:
        if forms.notna().any():
            counts = ", ".join(f"{count} {form}" for form, count in forms.fillna("any").value_counts().items())
            notes.append(f"{attribute}: inferred the templates' answer forms: {counts}")
    templates = pd.concat([asking, sentences], ignore_index=True)
    return templates.assign(template=templates.template.str.rstrip(" ")), notes


def _infer_form(attribute: str, template: str) -> str | None:
    return next((form for cue, form in FORM_CUES.get(attribute, {}).items() if re.search(cue, template)), None)
