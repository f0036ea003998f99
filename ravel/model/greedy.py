"""Greedy continuations that stop as soon as the caller has read enough."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ravel.model.runner import Runner
from ravel.model.text import Tokenizer

Key = TypeVar("Key")


class Continuation(NamedTuple):
    text: str = ""
    tokens: tuple[int, ...] = ()
    clear: int = 0
    """How many tokens, from the first on, led the runner-up by more than rounding."""


def continue_greedily(
    runner: Runner, tokenizer: Tokenizer, ends: dict[Key, int], is_open: Callable[[Key, str], bool], limit: int
) -> dict[Key, Continuation]:
    """Continue each end node, to `limit` tokens or an end of text, while `is_open(its key, the text so far)`."""
    said = dict.fromkeys(ends, Continuation())
    for step in range(limit):
        if not ends:
            break
        tokens, clear = runner.predict(np.fromiter(ends.values(), np.int64))
        current, ends = ends, {}
        for (key, node), token, is_clear in zip(current.items(), tokens.tolist(), clear.tolist(), strict=True):
            _, so_far, clear_so_far = said[key]
            longer = (*so_far, token)
            said[key] = Continuation(
                tokenizer.spell(longer), longer, clear_so_far + (is_clear and clear_so_far == step)
            )
            if token not in tokenizer.special and is_open(key, said[key].text):
                ends[key] = runner.tree.add([token], node)
    return said


def batches(costs: Sequence[int] | np.ndarray, room: int) -> list[np.ndarray]:
    """Runs of indices whose costs add up to about `room`."""
    if not len(costs):
        return []
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff(np.cumsum(costs) // room)) + 1)
