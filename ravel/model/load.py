"""Load a model onto the best device, and find out whether the fast path gives its logits."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch
from transformers import AutoModelForCausalLM
from transformers.utils.logging import disable_progress_bar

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
    network: Network
    tokenizer: Tokenizer
    budget: Budget
    fast: bool
    """Whether the fast path is used. Set it to False to force the plain one."""

    @property
    def device(self) -> torch.device:
        return self.network.device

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
    card = resolve(ModelSettings(name=str(name), revision=revision, dtype=dtype))
    disable_progress_bar()
    if device == "auto":
        device = "balanced" if torch.cuda.device_count() > 1 else "cuda" if torch.cuda.is_available() else "cpu"
    with explained(card.name):
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            card.name,
            revision=card.revision,
            dtype=getattr(torch, card.dtype),
            device_map=None if device == "cpu" else device,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    module, report = loaded
    if missing := report["missing_keys"]:
        raise RavelError(f"{card.name} has no weights for {min(missing)}, so it is not a whole causal language model")
    return assemble(card, module, Tokenizer.load(card), memory_gb)


def assemble(card: ModelCard, module: Any, tokenizer: Tokenizer, memory_gb: float | None = None) -> Model:
    """A `Model` from a Hugging Face module that is already in memory."""
    if getattr(module.config.get_text_config(), "attn_logit_softcapping", None):
        module.set_attn_implementation("eager")  # the default kernel leaves the cap out
    network = Network(module)
    budget = _budget(network.device, memory_gb)
    fault = _fast_path_fault(network, budget)
    if fault:
        log.warning("%s runs on the plain path, which is slower: %s", card.name, fault)
    return Model(card, network, tokenizer, budget, fast=not fault)


def _budget(device: torch.device, memory_gb: float | None) -> Budget:
    # On a CPU, small passes stay in the cache. The total memory is read, not the free, so that runs repeat exactly.
    if device.type == "cuda":
        memory, tokens = torch.cuda.mem_get_info(device)[0] // 3, 4096
    else:
        memory, tokens = min(psutil.virtual_memory().total // 8, 2 << 30), 1024
    return Budget(memory if memory_gb is None else int(memory_gb * (1 << 30)), tokens)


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
