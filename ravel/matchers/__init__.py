"""Matchers read a model's continuation as a value of an attribute, and judge it."""

from collections.abc import Iterable

from ravel.errors import RavelError
from ravel.matchers.base import Matcher, Reading
from ravel.matchers.content_word import ContentWordMatcher
from ravel.matchers.degrees import DegreesMatcher
from ravel.matchers.ipa import IpaMatcher
from ravel.matchers.timezone import TimezoneMatcher
from ravel.matchers.words import WordsMatcher
from ravel.sources.tables import AttributeSpec

__all__ = ["Matcher", "Reading", "make_matcher"]


def make_matcher(spec: AttributeSpec, values: Iterable[str], form: str | None) -> Matcher:
    """The matcher for templates of one form (None: any), given every value of the attribute in the dataset."""
    if spec.matcher == "words":
        return WordsMatcher(spec, values, form)
    if spec.matcher == "consistent" and spec.forms:
        return WordsMatcher(spec, (), form)
    if spec.aliases or any(spec.forms.values()):
        raise RavelError(f"the {spec.matcher} matcher has its own spellings: remove `aliases` and `forms`")
    if spec.matcher == "consistent":
        return ContentWordMatcher(form)
    if spec.matcher == "timezone":
        return TimezoneMatcher(values, form)
    if spec.matcher == "ipa":
        return IpaMatcher(values, form)
    return DegreesMatcher(spec.matcher, values, form)
