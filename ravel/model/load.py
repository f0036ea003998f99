"""A model on the best device, loaded when first needed, and whether the fast path gives its logits."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch

from ravel.errors import RavelError
from ravel.model.card import Dtype, ModelCard, ModelSettings, explained, resolve
from ravel.model.fast import FastRunner
from ravel.model.plain import PlainRunner
from ravel.model.runner import Budget, Runner
from ravel.model.surgery import Network
from ravel.model.text import Tokenizer

log = logging.getLogger(__name__)


@dataclass
class Model:
    card: ModelCard
    device: torch.device
    """Where featurizers live, and the first of the model's devices."""
    load: Callable[[], Any]
    """Gives the Hugging Face module."""
    memory_gb: float | None = None
    untrained: bool = False
    """Whether the weights are drawn at random, as a control."""

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(self.card)

    @cached_property
    def network(self) -> Network:
        with torch.random.fork_rng([]):  # loading may happen inside a seeded fit
            return Network(_redrawn(self.load()) if self.untrained else self.load())

    @cached_property
    def budget(self) -> Budget:
        # On a CPU, small passes stay in the cache. The total memory is read, not the free, so that runs repeat exactly.
        devices = {weight.device for weight in self.network.module.parameters() if weight.is_cuda}
        if devices:
            memory, tokens = min(torch.cuda.mem_get_info(device)[0] for device in devices) // 3, 4096
        else:
            memory, tokens = min(psutil.virtual_memory().total // 8, 2 << 30), 1024
        return Budget(memory if self.memory_gb is None else int(self.memory_gb * (1 << 30)), tokens)

    @cached_property
    def fast(self) -> bool:
        """Whether the fast path is used. Set it to False to force the plain one."""
        if fault := _fast_path_fault(self.network, self.budget):
            log.warning("%s runs on the plain path, which is slower: %s", self.card.name, fault)
        return not fault

    def runner(self, layer: int = -1) -> Runner:
        """A runner with an empty tree. The default layer is for trees without forks."""
        return (FastRunner if self.fast else PlainRunner)(self.network, self.budget, layer)


def load_model(
    name: str | Path,
    dtype: Dtype = "auto",
    *,
    revision: str | None = None,
    device: str = "auto",
    memory_gb: float | None = None,
) -> Model:
    """Load a causal language model from the hub or a folder.

    `device` is "cpu", one device such as "cuda:1", or "auto" for as many GPUs as the model needs, if there are any.
    `memory_gb` bounds the state that one `Interchange` keeps.
    """
    model = open_model(resolve(ModelSettings(name=str(name), revision=revision, dtype=dtype)), device, memory_gb)
    model.tokenizer, model.runner()
    return model


def open_model(card: ModelCard, device: str = "auto", memory_gb: float | None = None) -> Model:
    """The model of a card. Nothing is read until something needs it."""
    if device == "auto" and torch.cuda.device_count() > 1:
        return Model(card, torch.device("cuda:0"), partial(_pretrained, card, "balanced"), memory_gb)
    if device == "auto":
        device = "cuda:0" if torch.cuda.is_available() else "cpu"
    return Model(card, torch.device(device), partial(_pretrained, card, None if device == "cpu" else device), memory_gb)


def _pretrained(card: ModelCard, device_map: str | None) -> Any:
    from transformers import AutoModelForCausalLM
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    with explained(card.name):
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            card.name,
            revision=card.revision,
            dtype=getattr(torch, card.dtype),
            device_map=device_map,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    module, report = loaded
    if missing := report["missing_keys"]:
        raise RavelError(f"{card.name} has no weights for {min(missing)}, so it is not a whole causal language model")
    return module


def _redrawn(module: Any) -> Any:
    """The module with seeded normal noise in every matrix, of the spread that the matrix had."""
    for seed, weight in enumerate(module.parameters()):
        if weight.ndim > 1:
            generator = torch.Generator(weight.device).manual_seed(seed)
            weight.data = torch.empty_like(weight).normal_(0, weight.std().item(), generator=generator)
    return module


@torch.no_grad()
def _fast_path_fault(network: Network, budget: Budget) -> str | None:
    """Compare both paths on branching, patched sequences, one of them longer than a short sliding window."""
    window = getattr(network.config, "sliding_window", None) or 0
    tokens = np.random.default_rng(0).integers(network.config.vocab_size // 4, size=12 + window * (window <= 256))
    layer = (len(network.blocks) - 1) // 2

    def logits(runner: Runner) -> torch.Tensor:
        tree, ids = runner.tree, tokens.tolist()
        runner.swap = lambda base, source: (base + source) / 2
        ends = [tree.add(ids[5:], tree.fork(tree.add(ids[:5]), tree.add(ids[7:10]))), tree.add(ids[:3] + ids[8:12])]
        return torch.cat([part for _, part in runner.logits(np.sort(ends))]).float()

    plain = logits(PlainRunner(network, budget, layer))
    try:
        fast = logits(FastRunner(network, budget, layer))
    except Exception as error:  # an architecture can refuse packed tokens in any way
        return f"the fast one fails ({str(error).partition(chr(10))[0]})"
    error_size = ((fast - plain).norm() / (plain - plain.mean()).norm()).item()
    tolerance = max(1e-3, 16 * torch.finfo(network.module.dtype).eps)
    return None if error_size <= tolerance else f"the fast one's logits are off by {error_size:.1%}"
