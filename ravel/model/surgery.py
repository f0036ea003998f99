"""Everything that reaches inside a Hugging Face model. Each change lasts for one `with` block."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch
from torch import Tensor, nn


class Stop(Exception):
    """Raised inside a forward pass whose remainder is not needed."""


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """Shadow an attribute of one object."""
    own = vars(owner)
    before = {name: own[name]} if name in own else {}
    own[name] = value
    try:
        yield
    finally:
        del own[name]
        own.update(before)


class Network:
    """A frozen causal language model, seen as blocks and a head."""

    def __init__(self, module: Any) -> None:
        self.module = module.eval().requires_grad_(False)
        self.config = module.config.get_text_config()
        lists = (m for m in module.modules() if isinstance(m, nn.ModuleList))
        self.blocks = max(lists, key=lambda blocks: sum(p.numel() for p in blocks.parameters()))
        self.head: nn.Linear = module.get_output_embeddings()
        self.device: torch.device = module.get_input_embeddings().weight.device
        outputs = []
        with self.blocks[0].register_forward_hook(lambda _, __, output: outputs.append(output)):
            self(torch.zeros(1, 2, dtype=torch.long, device=self.device))
        self._extras = None if isinstance(outputs[0], Tensor) else [None] * (len(outputs[0]) - 1)

    def __call__(self, tokens: Tensor, **inputs: Tensor) -> Tensor:
        return self.module(input_ids=tokens, use_cache=False, **inputs).logits

    def output_of(self, layer: int, tokens: Tensor, **inputs: Tensor) -> Tensor:
        """A block's output. No later block runs."""
        seen = []

        def grab(hidden: Tensor) -> Tensor:
            seen.append(hidden)
            raise Stop

        with self.editing(layer, grab), suppress(Stop):
            self(tokens, **inputs)
        return seen[0]

    def editing(self, layer: int, edit: Callable[[Tensor], Tensor]) -> Any:
        """Pass a block's output through `edit`."""

        def hook(_: nn.Module, __: object, output: Any) -> Any:
            return edit(output) if isinstance(output, Tensor) else (edit(output[0]), *output[1:])

        return self.blocks[layer].register_forward_hook(hook)

    def starting_after(self, layer: int, hidden: Tensor) -> ExitStack:
        """Have the blocks up to `layer` hand on `hidden` and compute nothing."""
        output = hidden if self._extras is None else (hidden, *self._extras)
        return forwards((block, lambda *_, **__: output) for block in self.blocks[: layer + 1])

    def reading(self, *index: Tensor | int) -> Any:
        """Apply the head to `hidden[index]` only, which gives logits of the shape (1, rows, vocabulary)."""
        return self.head.register_forward_pre_hook(lambda _, inputs: inputs[0][index][None])

    def pruning(self, rows: Tensor) -> ExitStack:
        """Run the last block's MLP at some positions only. No later block attends to the others."""
        mlp: Any = getattr(self.blocks[-1], "mlp", None)
        if mlp is None:
            return ExitStack()
        whole = mlp.forward

        def pruned(hidden: Tensor) -> Tensor:
            at = rows.to(hidden.device)
            return torch.zeros_like(hidden).index_copy(-2, at, whole(hidden.index_select(-2, at)))

        return forwards([(mlp, pruned)])


def forwards(changes: Iterable[tuple[nn.Module, Callable[..., Any]]]) -> ExitStack:
    stack = ExitStack()
    for module, forward in changes:
        stack.enter_context(replaced(module, "forward", forward))
    return stack
