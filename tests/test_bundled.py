import re
from functools import cache

import pytest

from ravel.dataset import DatasetSettings, build_dataset
from ravel.matchers import make_matcher

TYPES = {
    "city": (3552, {"Country", "Continent", "Language", "Latitude", "Longitude", "Timezone"}),
    "nobel": (850, {"Award Year", "Birth Year", "Country of Birth", "Field", "Gender"}),
    "verb": (986, {"Definition", "Past Tense", "Pronunciation", "Singular"}),
    "object": (563, {"Category", "Color", "Size", "Texture"}),
    "occupation": (799, {"Duty", "Gender Bias", "Industry", "Work Location"}),
}
pytestmark = pytest.mark.parametrize("type", TYPES)


@cache
def bundled(type):
    return build_dataset(type, DatasetSettings(), 0)


def test_a_type_is_as_large_as_the_papers_and_needs_no_mending(type):
    tables, (entities, attributes) = bundled(type), TYPES[type]
    assert tables.entities.entity.nunique() >= entities
    assert set(tables.spec.attributes) == set(tables.templates.attribute.dropna()) == attributes
    assert tables.templates.attribute.value_counts().min() >= 24
    assert tables.templates.attribute.isna().sum() >= 100
    assert tables.notes == []


def test_values_are_filled_and_credited(type):
    entities = bundled(type).entities
    assert "user" not in set(entities.origin)
    for attribute, cells in entities.groupby("attribute")["values"]:
        filled = cells.map(bool).mean()
        assert filled == 0 if attribute == "Gender Bias" else filled > 0.9, attribute


def test_the_entity_is_a_whole_word_and_never_first(type):
    for template in bundled(type).templates.template:
        before, after = template.split("%s")
        assert before.strip() and not before[-1].isalnum() and not after[:1].isalnum(), template


def test_templates_differ_in_more_than_their_examples(type):
    """A frame is the word before the entity and all that follows it."""
    for attribute, templates in bundled(type).templates.groupby("attribute").template:
        frames = {re.search(r"(?s)\S*\s*%s.*", template)[0] for template in templates}
        assert len(frames) >= len(templates) / 2, attribute


def test_templates_declare_a_form_where_there_are_several_and_each_has_a_matcher(type):
    tables = bundled(type)
    for attribute, forms in tables.templates.groupby("attribute").form:
        spec = tables.spec.attributes[attribute]
        several = bool(spec.forms) or spec.matcher in ("latitude", "longitude", "timezone")
        assert set(forms.notna()) == {several}, attribute
        values = tables.entities["values"][tables.entities.attribute == attribute].explode().dropna()
        for form in forms.dropna().unique() if several else [None]:
            assert make_matcher(spec, values, form)
