"""Which combinations of a template and an entity can be used."""

import re

from ravel.model.text import Prompt


def names(template: str, name: str) -> bool:
    """Whether the template's own text has the name as whole words, in any case."""
    text, name = template.replace("%s", "\0").casefold(), name.casefold()
    return name in text and re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text) is not None


def has_site(prompt: Prompt) -> bool:
    """The entity must end with a token, and not with the first one, which is an attention sink."""
    return prompt.clean and prompt.site > 0
