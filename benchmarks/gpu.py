"""A model of Llama2-7B's shape with random weights: fast against plain, and the time for the paper's sweep."""

from functools import partial
from typing import cast

import numpy as np
import torch
from transformers import AutoModelForCausalLM, LlamaConfig

import ravel
from benchmarks.workload import Workload, seconds, table
from ravel.methods.common.featurizers import Linear
from ravel.model.card import ModelSettings, resolve
from ravel.model.load import Model

LLAMA2_7B = {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32}
LLAMA2_7B["vocab_size"] = 49_152  # SmolLM2's tokenizer, which is not gated; Llama2's has 32,000 tokens
PLAIN_PAIRS = 768
"""The plain path keeps nothing, so few pairs give its rate."""
PAPER_SWEEP = 23 * 4 * 3 * (20_000 + 4 * 5_000)
"""Pairs trained on: 23 attributes, 4 sizes, 3 epochs, and the authors' Cause and Iso pairs for five attributes."""


def run(load: Workload, shape: dict[str, int] = LLAMA2_7B, device: str = "cuda:0") -> None:
    if device.startswith("cuda") and not torch.cuda.is_available():
        print("\nThere is no GPU, so the Llama2-7B shape is not timed.")
        return
    depth, width = shape["num_hidden_layers"], shape["hidden_size"]
    card = resolve(ModelSettings(name=load.name, dtype="bfloat16"))  # for its tokenizer
    with torch.device(device):
        module = AutoModelForCausalLM.from_config(LlamaConfig.from_dict(shape), dtype=torch.bfloat16)
    model = Model(card.model_copy(update={"depth": depth, "width": width}), torch.device(device), lambda: module)
    if not model.fast:
        raise ravel.RavelError("the fast path failed its check against the plain one")
    paths = {
        "fast": (True, model.network.can_record),
        "fast, without CUDA graphs": (True, False),
        "plain": (False, False),
    }
    rows, found = {}, {}
    for title, (model.fast, model.network.can_record) in paths.items():
        found[title] = _logits_and_gradient(ravel.Interchange(model, load.pairs[:64], depth // 2), load.targets[0])
        pairs = ravel.Interchange(model, load.pairs if model.fast else load.pairs[:PLAIN_PAIRS], depth // 2)
        whole, count = ravel.fit("full", pairs, load.targets[0]), len(pairs.pairs)
        first, later = (count / seconds(partial(pairs.hits, whole, load.targets[0])) for _ in range(2))
        trained = 3 * count / seconds(partial(ravel.fit, "mdas", pairs, load.targets[0], size=1 / 32, epochs=3))
        rates = {"first scoring pass": first, "later passes": later, "training": trained}
        rows[title] = {name: f"{rate:,.0f}" for name, rate in rates.items()}
        rows[title]["hours for the paper's `mdas` sweep"] = f"{PAPER_SWEEP / trained / 3600:.1f}"
    logits, gradients = ((a - b).norm() / b.norm() for a, b in zip(found["fast"], found["plain"], strict=True))
    table(f"Pairs a second. Fast and plain logits differ by {logits:.1%}, and gradients by {gradients:.1%}", rows)


def _logits_and_gradient(pairs: ravel.Interchange, target: str) -> tuple[torch.Tensor, torch.Tensor]:
    featurizer = cast(Linear, ravel.fit("random", pairs, target, size=0.25))
    featurizer.read.requires_grad_()
    pairs.backward(featurizer, target, np.arange(len(pairs.pairs)), np.ones(len(pairs.pairs)))
    with torch.no_grad():
        logits = torch.cat([part for _, part in pairs.forest.runner.logits(np.unique(pairs.forest.ends))])
    return logits.float(), cast(torch.Tensor, featurizer.read.grad)
