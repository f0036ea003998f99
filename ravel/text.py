"""Templates and a model's words, as plain text."""

import re

from ravel.errors import RavelError

HALF_CHARACTER = "\ufffd"
"""What tokens that end inside a character decode to."""


def mark_fault(template: str) -> str | None:
    count = template.count("%s")
    return None if count == 1 else f"a template needs exactly one %s, and {template!r} has {count}"


def fill(template: str, entity: str) -> str:
    if fault := mark_fault(template):
        raise RavelError(fault)
    return template.replace("%s", entity)


def names(template: str, name: str) -> bool:
    """Whether the template's own text has the name as whole words, in any case."""
    text, name = template.replace("%s", "\0").casefold(), name.casefold()
    return name in text and re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text) is not None
