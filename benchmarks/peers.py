"""The same scoring and training in pyvene or with forward hooks. It runs in pyvene's environment, without RAVEL.

Usage: peers.py pyvene|hooks JOB.json RESULT.json. Both get every favour that a careful user would do them: prompts
tokenized beforehand, tight padding, sources cut at the entity, teacher forcing, and logits at the answer only.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

Inputs = dict[str, Tensor]
Forward = Callable[[Inputs, list[int], Inputs, int], Tensor]
"""From the base inputs, their sites, the source inputs and how many last positions to read, to their logits."""


def with_pyvene(model: Any, layer: int, basis: Tensor) -> tuple[Forward, list[Tensor]]:
    import pyvene

    class Rotated(pyvene.LowRankRotatedSpaceIntervention):
        def forward(self, base: Tensor, source: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            return super().forward(base.float(), source.float(), *args, **kwargs).to(base.dtype)

    swap = Rotated(embed_dim=len(basis), low_rank_dimension=basis.shape[1]).to(basis.device)
    swap.rotate_layer.weight = basis
    wrapped = pyvene.IntervenableModel({"layer": layer, "component": "block_output", "intervention": swap}, model)
    # Given a slice, torch would copy the head's weight for each row. A hook cannot help, since pyvene clears them.
    head = model.lm_head.forward
    model.lm_head.forward = lambda hidden: head(hidden.clone(memory_format=torch.contiguous_format))

    def forward(base: Inputs, sites: list[int], source: Inputs, keep: int) -> Tensor:
        places = [[[source["input_ids"].shape[1] - 1]] * len(sites)], [[[site] for site in sites]]
        inputs = {**base, "logits_to_keep": keep}, [{**source, "logits_to_keep": 1}]
        return wrapped(*inputs, {"sources->base": places}, use_cache=False)[1].logits

    return forward, list(swap.parameters())


def with_hooks(model: Any, layer: int, basis: Tensor) -> tuple[Forward, list[Tensor]]:
    block = next(m for m in model.modules() if isinstance(m, torch.nn.ModuleList))[layer]
    weight = basis.clone().requires_grad_()

    def forward(base: Inputs, sites: list[int], source: Inputs, keep: int) -> Tensor:
        seen = []

        def grab(_: object, __: object, output: Any) -> None:
            seen.append((output if isinstance(output, Tensor) else output[0])[:, -1].float())
            raise StopIteration

        def patch(_: object, __: object, output: Any) -> None:
            hidden, rows, q = output if isinstance(output, Tensor) else output[0], range(len(sites)), orthonormal()
            old = hidden[rows, sites].float()
            hidden[rows, sites] = (old + (seen[0] - old) @ q @ q.T).to(hidden.dtype)

        with torch.no_grad(), block.register_forward_hook(grab), suppress(StopIteration):
            model(**source, use_cache=False)
        with block.register_forward_hook(patch):
            return model.lm_head(model.base_model(**base, use_cache=False).last_hidden_state[:, -keep:].contiguous())

    def orthonormal() -> Tensor:
        return torch.linalg.qr(weight).Q

    return forward, [weight]


def left_padded(rows: list[list[int]], device: torch.device) -> Inputs:
    width = max(map(len, rows))
    ids = torch.tensor([[0] * (width - len(row)) + row for row in rows], device=device)
    mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=device)
    return {"input_ids": ids, "attention_mask": mask, "position_ids": (mask.cumsum(1) - 1).clamp(min=0)}


def main(peer: str, job: dict[str, Any]) -> dict[str, Any]:
    disable_progress_bar()
    device, tokenizer = torch.device(job["device"]), AutoTokenizer.from_pretrained(job["model"])
    model: Any = AutoModelForCausalLM.from_pretrained(job["model"], dtype=getattr(torch, job["dtype"]))
    model = model.to(device).eval().requires_grad_(False)
    build = {"pyvene": with_pyvene, "hooks": with_hooks}[peer]
    forward, parameters = build(model, job["layer"], torch.tensor(job["basis"], device=device))

    def answer_logits(batch: list[dict[str, Any]], after: int) -> list[Tensor]:
        """Per pair: the logits for each token of its answer, and for `after` more."""
        rows = [(pair["base"] + pair["answer"])[: None if after else -1] for pair in batch]
        base, counts = left_padded(rows, device), [len(pair["answer"]) + after for pair in batch]
        sites = [base["input_ids"].shape[1] - len(row) + pair["site"] for row, pair in zip(rows, batch, strict=True)]
        logits = forward(base, sites, left_padded([pair["source"] for pair in batch], device), max(counts))
        return [row[-count:] for row, count in zip(logits, counts, strict=True)]

    @torch.no_grad()
    def score(batch: list[dict[str, Any]]) -> list[bool]:
        said = [logits.argmax(1).tolist() for logits in answer_logits(batch, 1)]
        runs_on = [str(tokenizer.decode(tokens[-1]))[:1].isalnum() for tokens in said]
        return [one[:-1] == pair["answer"] and not on for one, pair, on in zip(said, batch, runs_on, strict=True)]

    def train(batch: list[dict[str, Any]]) -> list[bool]:
        labels = torch.tensor([token for pair in batch for token in pair["answer"]], device=device)
        torch.nn.functional.cross_entropy(torch.cat(answer_logits(batch, 0)).float(), labels).backward()
        optimizer.step()
        optimizer.zero_grad()
        return [bool(parameters[0].isfinite().all())] * len(batch)

    optimizer, pairs, size, result = torch.optim.Adam(parameters, 1e-2), job["pairs"], job["batch"], {}
    for step in (score, train)[: 1 + job["trains"]]:
        step(pairs[:size][: size // 4])
        start = time.perf_counter()
        done = [hit for at in range(0, len(pairs), size) for hit in step(pairs[at : at + size])]
        result[step.__name__] = {"rate": len(done) / (time.perf_counter() - start), "hits": done}
    return result


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(json.dumps(main(sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes()))))
