"""A model of Llama2-7B's shape with random weights: fast against plain, and the time for the paper's sweep."""

from functools import partial

import numpy as np
import torch
from transformers import AutoModelForCausalLM, LlamaConfig

import ravel
from benchmarks.workload import Workload, seconds, table
from ravel.methods.common.featurizers import Axes
from ravel.model.load import Model

LLAMA2_7B = {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32}
PAPER_SWEEP = 23 * 4 * 3 * (20_000 + 4 * 5_000)
"""Pairs trained on: 23 attributes, 4 sizes, 3 epochs, and the authors' Cause and Iso pairs for five attributes."""


def run(load: Workload, shape: dict[str, int] = LLAMA2_7B, device: str = "cuda:0") -> None:
    if device.startswith("cuda") and not torch.cuda.is_available():
        print("\nThere is no GPU, so the Llama2-7B shape is not timed.")
        return
    tokenizer, depth, width = load.model.tokenizer, shape["num_hidden_layers"], shape["hidden_size"]
    with torch.device(device):
        config = LlamaConfig.from_dict(shape | {"vocab_size": len(tokenizer.inner)})
        module = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    card = load.model.card.model_copy(update={"dtype": "bfloat16", "depth": depth, "width": width})
    model, rows, logits = Model(card, torch.device(device), lambda: module), {}, []
    if not model.fast:
        raise ravel.RavelError("the fast path failed its check against the plain one")
    whole, target = Axes(torch.ones(width, device=device)), load.targets[0]
    for model.fast in (True, False):
        warm, pairs = (ravel.Interchange(model, some, depth // 2) for some in (load.pairs[:64], load.pairs))
        warm.hits(whole, target)
        with torch.no_grad():
            logits.append(
                torch.cat([part for _, part in warm.forest.runner.logits(np.unique(warm.forest.ends))]).float()
            )
        train = partial(ravel.fit, "mdas", pairs, target, size=1 / 32, epochs=3, batch_size=64)
        scoring, training = seconds(partial(pairs.hits, whole, target)), seconds(train) / 3
        rows["fast" if model.fast else "plain"] = {
            "pairs scored a second": f"{len(load.pairs) / scoring:.0f}",
            "pairs trained on a second": f"{len(load.pairs) / training:.0f}",
            "hours for the paper's `mdas` sweep": f"{PAPER_SWEEP * training / len(load.pairs) / 3600:.1f}",
        }
    error = (logits[0] - logits[1]).norm() / logits[1].norm()
    table(f"Llama2-7B's shape. The two paths' logits differ by {error:.2%}", rows)
