"""Between text and tokens: prompts, the entity's site in them, and answers."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ravel.errors import RavelError
from ravel.model.card import ModelCard, explained
from ravel.text import fill


class Prompt(NamedTuple):
    tokens: list[int]
    site: int
    """The index of the token that holds the entity's last character."""
    clean: bool
    """Whether that token ends with the entity."""

    @property
    def has_site(self) -> bool:
        """The entity must end with a token, and not with the first one, which is an attention sink."""
        return self.clean and self.site > 0


class Tokenizer:
    """A Hugging Face tokenizer, used without offsets, which some tokenizers get wrong."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self.special = set(inner.all_special_ids)
        self._anchor = inner.encode("a", add_special_tokens=False)
        self._lead = len(self._decode(self._anchor))
        self._appends = inner.encode("a")[-1] != self._anchor[-1]
        self.spell = lru_cache(1 << 18)(self._spell)

    @classmethod
    def load(cls, card: ModelCard) -> "Tokenizer":
        from transformers import AutoTokenizer

        with explained(card.name):
            return cls(AutoTokenizer.from_pretrained(card.name, revision=card.revision, trust_remote_code=False))

    def fingerprint(self) -> str:
        """A digest of the vocabulary, and of how a sample text is cut."""
        seen = [sorted(self.inner.get_vocab().items()), self.inner.encode(' São Paulo, 1901\n{"a": "b"}')]
        return hashlib.sha256(json.dumps(seen).encode()).hexdigest()

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Tokens under the tokenizer's defaults, less a closing end-of-text token: a prompt is to be continued."""
        distinct = list(dict.fromkeys(texts))
        rows = self.inner(distinct, return_attention_mask=False).input_ids if distinct else []
        known = {text: row[:-1] if self._appends else row for text, row in zip(distinct, rows, strict=True)}
        return [known[text] for text in texts]

    def locate(self, templates: Iterable[str], entities: Iterable[str]) -> list[Prompt]:
        filled = list(zip(templates, entities, strict=True))
        wholes = self.encode([fill(template, entity) for template, entity in filled])
        heads = self.encode([template[: template.index("%s")] + entity for template, entity in filled])
        return list(map(self._locate, wholes, heads))

    def _locate(self, tokens: list[int], head: list[int]) -> Prompt:
        if tokens[: len(head)] == head:
            return Prompt(tokens, len(head) - 1, clean=True)
        wanted = self._decode(head)
        site = next((i for i in range(len(tokens)) if self._decode(tokens[: i + 1]).startswith(wanted)), None)
        if site is None:
            raise RavelError(f"the tokenizer loses the entity's end in {self._decode(tokens)!r}")
        return Prompt(tokens, site, clean=self._decode(tokens[: site + 1]) == wanted)

    def answers(self, prompts: Sequence[str], answers: Sequence[str]) -> list[list[int]]:
        """The tokens that spell each answer after its prompt's own tokens."""
        joined = self.encode([prompt + answer for prompt, answer in zip(prompts, answers, strict=True)])
        return [
            whole[len(start) :] if whole[: len(start)] == start else self._apart(answer)
            for start, whole, answer in zip(self.encode(prompts), joined, answers, strict=True)
        ]

    def _apart(self, answer: str) -> list[int]:
        """An answer whose first token would merge with the prompt's last. Alone, it could gain a BOS or a space."""
        for anchor in ("\n", "0", "a"):
            start, whole = self.encode([anchor, anchor + answer])
            if whole[: len(start)] == start:
                return whole[len(start) :]
        raise RavelError(f"the answer {answer!r} cannot be tokenized apart from its prompt")

    def _spell(self, tokens: tuple[int, ...]) -> str:
        """The text that tokens add to a prompt, leading space included. A special token reads as a line's end."""
        if tokens and tokens[-1] in self.special:
            return self._spell(tokens[:-1]) + "\n"
        return self._decode([*self._anchor, *tokens])[self._lead :]

    def _decode(self, tokens: list[int]) -> str:
        return self.inner.decode(tokens, clean_up_tokenization_spaces=False)
