"""Where in one prompt an answer comes from: swaps by layer and token, saliency, and input reduction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ravel.errors import RavelError
from ravel.model.greedy import continue_greedily
from ravel.model.load import Model
from ravel.progress import track
from ravel.text import fill

MAX_PROMPT_TOKENS = 128
MAX_ANSWER_TOKENS = 8
BEAM = 3


@dataclass
class Contrast:
    """One template, filled with a base entity and with a source entity."""

    model: Model
    template: str
    base: str
    source: str

    def __post_init__(self) -> None:
        self.prompts = self.model.tokenizer.locate([self.template] * 2, [self.base, self.source])
        self.tokens = self.prompts[0].tokens
        if (length := max(len(prompt.tokens) for prompt in self.prompts)) > MAX_PROMPT_TOKENS:
            raise RavelError(f"the prompt has {length} tokens, and at most {MAX_PROMPT_TOKENS} can be explained")

    @property
    def labels(self) -> list[str]:
        """The text of each of the base prompt's tokens."""
        tokenizer = self.model.tokenizer
        return [tokenizer.inner.decode(t) if t in tokenizer.special else tokenizer.spell((t,)) for t in self.tokens]

    @cached_property
    def answers(self) -> list[list[int]]:
        """The greedy tokens for the base and the source, to the end of the word in which they first differ."""
        runner, spell = self.model.runner(), self.model.tokenizer.spell
        ends = {i: runner.tree.add(prompt.tokens) for i, prompt in enumerate(self.prompts)}
        said = continue_greedily(runner, self.model.tokenizer, ends, lambda *_: True, MAX_ANSWER_TOKENS)
        if (shared := _shared(said[0].tokens, said[1].tokens)) == min(len(one.tokens) for one in said.values()):
            raise RavelError(f"the model says {said[0].text!r} for both entities; choose two whose answers differ")
        words = [list(one.tokens[: shared + 1]) for one in said.values()]
        for word, one in zip(words, said.values(), strict=True):
            word += takewhile(lambda token: spell((token,))[:1].isalnum(), one.tokens[shared + 1 :])
        return words

    @torch.no_grad()
    def swap_map(self) -> pd.DataFrame:
        """By layer and position: the percent chance of the source's answer once that whole vector is swapped.

        The prompts are aligned at the entity's last token. Tokens before the entity are the same in both, and are
        left out, as are those of the base entity that the source entity is too short to match.
        """
        (ours, site, _), (theirs, other_site, _) = self.prompts
        start, shift, shared = _shared(ours, theirs), other_site - site, _shared(*self.answers)
        positions = range(max(min(start, site), min(start, other_site) - shift), min(len(ours), len(theirs) - shift))
        chances = []
        for layer in track(range(self.model.card.depth), "Swapping"):
            runner = self.model.runner(layer)
            runner.swap, tree = lambda _, source: source, runner.tree
            forks = {at: tree.fork(tree.add(ours[: at + 1]), tree.add(theirs[: at + shift + 1])) for at in positions}
            ends = [tree.add(ours[at + 1 :] + self.answers[0][:shared], fork) for at, fork in forks.items()]
            logits = torch.cat([part for _, part in runner.logits(np.sort(ends))])[np.argsort(np.argsort(ends))]
            chances.append((100 * logits.float().softmax(1)[:, self.answers[1][shared]]).tolist())
        return pd.DataFrame(chances, columns=list(positions)).rename_axis(index="layer", columns="position")

    @torch.enable_grad()
    def saliency(self) -> np.ndarray:
        """Each prompt token's share, in percent, of the gradient norms of the answer's log-odds at the embeddings."""
        network, answer, embedded = self.model.network, self.answers[0], []

        def watch(_: object, __: object, output: Tensor) -> None:
            embedded.append(output.requires_grad_())

        with network.module.get_input_embeddings().register_forward_hook(watch):
            logits = network(torch.tensor([self.tokens + answer[:-1]], device=network.device))
        logits = logits[0, -len(answer) :].float()
        said = torch.nn.functional.one_hot(torch.tensor(answer), logits.shape[1]).to(logits.device, torch.bool)
        odds = logits[said].sum() - logits.masked_fill(said, -torch.inf).logsumexp(1).sum()  # they do not saturate
        norms = torch.autograd.grad(odds, embedded)[0][0, : len(self.tokens)].float().norm(dim=1)
        return (100 * norms / norms.sum()).cpu().numpy()

    def reduction(self) -> list[str]:
        """Ever shorter prompts that keep the answer, a word fewer each, by beam search (Feng et al. 2018)."""
        paths = [[fill(self.template, self.base)]]
        while True:
            shorter = {text: [*path, text] for path in paths for text in _without_a_word(path[-1])}
            chances = self._keeping(list(shorter))
            if not chances:
                return paths[0]
            paths = [shorter[text] for text in sorted(chances, key=chances.__getitem__, reverse=True)[:BEAM]]

    @torch.no_grad()
    def _keeping(self, texts: list[str]) -> dict[str, float]:
        """The answer's log-probability after those of the texts for which it is the greedy one."""
        if not texts:
            return {}
        runner, answer = self.model.runner(), self.answers[0]
        ends = runner.tree.add_all(self.model.tokenizer.encode(texts)).tolist()
        steps = [[runner.tree.add(answer[:i], end) for i in range(len(answer))] for end in ends]
        best: dict[int, tuple[int, float]] = {}
        for part, logits in runner.logits(np.unique(steps)):
            chance, token = logits.float().log_softmax(1).max(1)
            best |= dict(zip(part.tolist(), zip(token.tolist(), chance.tolist(), strict=True), strict=True))
        return {
            text: sum(best[node][1] for node in nodes)
            for text, nodes in zip(texts, steps, strict=True)
            if [best[node][0] for node in nodes] == answer
        }


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    """How many tokens two sequences begin with alike."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _without_a_word(text: str) -> list[str]:
    shorter = ((text[: word.start()] + text[word.end() :]).lstrip() for word in re.finditer(r"\s*\S+", text))
    return [rest for rest in shorter if rest]
