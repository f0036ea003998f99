"""Everything that reaches inside a Hugging Face model. Each change lasts for one `with` block."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ravel.model.kernels import cpu_kernels
from ravel.model.table import send

_BY_POSITION = {"mlp", "self_attn.q_proj", "self_attn.o_proj"}
"""The parts of a block whose result at one position no other position of that block reads."""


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
        if getattr(self.config, "attn_logit_softcapping", None):
            module.set_attn_implementation("eager")  # the default kernel leaves the cap out
        lists = (m for m in module.modules() if isinstance(m, nn.ModuleList))
        self.blocks = max(lists, key=lambda blocks: sum(p.numel() for p in blocks.parameters()))
        self.head: nn.Linear = module.get_output_embeddings()
        self.device: torch.device = module.get_input_embeddings().weight.device
        self._kernels = cpu_kernels(module)
        outputs = []
        with self.blocks[0].register_forward_hook(lambda _, __, output: outputs.append(output)):
            self(torch.zeros(1, 2, dtype=torch.long, device=self.device))
        self._extras = None if isinstance(outputs[0], Tensor) else [None] * (len(outputs[0]) - 1)

    def __call__(self, tokens: Tensor, **inputs: Tensor) -> Tensor:
        return self.module(input_ids=tokens, use_cache=False, **inputs).logits

    def outputs_of(
        self, layers: Sequence[int], index: tuple[np.ndarray | int, ...], tokens: Tensor, **inputs: Tensor
    ) -> list[Tensor]:
        """`output[index]` of some blocks, given in order. No later block runs."""
        seen = []

        def grab(hidden: Tensor) -> Tensor:
            seen.append(hidden[tuple(at if isinstance(at, int) else send(at, hidden.device) for at in index)])
            if len(seen) == len(layers):
                raise Stop
            return hidden

        with ExitStack() as stack, suppress(Stop):
            for layer in layers:
                stack.enter_context(self.editing(layer, grab))
            self(tokens, **inputs)
        return seen

    def editing(self, layer: int, edit: Callable[[Tensor], Tensor]) -> Any:
        """Pass a block's output through `edit`."""

        def hook(_: nn.Module, __: object, output: Any) -> Any:
            return edit(output) if isinstance(output, Tensor) else (edit(output[0]), *output[1:])

        return self.blocks[layer].register_forward_hook(hook)

    def starting_after(self, layer: int, hidden: Tensor) -> ExitStack:
        """Have the blocks up to `layer` hand on `hidden` and compute nothing."""
        output = hidden if self._extras is None else (hidden, *self._extras)
        return forwards((block, lambda *_, **__: output) for block in self.blocks[: layer + 1])

    def reading(self, *index: Tensor | np.ndarray | int) -> Any:
        """Apply the head to `hidden[index]` only, which gives logits of the shape (1, rows, vocabulary)."""
        return self.head.register_forward_pre_hook(lambda _, inputs: inputs[0][index][None])

    def pruning(self, layer: int, rows: np.ndarray) -> ExitStack:
        """Have a block compute its output at some positions only. Its keys and values stay whole."""

        def pruned(whole: Callable[[Tensor], Tensor], hidden: Tensor) -> Tensor:
            at = send(rows, hidden.device)
            some = whole(hidden.index_select(-2, at))
            return some.new_zeros(*hidden.shape[:-1], some.shape[-1]).index_copy_(-2, at, some)

        parts = (part for name, part in self.blocks[layer].named_modules() if name in _BY_POSITION and len(rows))
        return forwards((part, partial(pruned, part.forward)) for part in parts)

    def tuned(self) -> ExitStack:
        """Use quicker kernels where there are any."""
        return forwards(self._kernels)


def forwards(changes: Iterable[tuple[nn.Module, Callable[..., Any]]]) -> ExitStack:
    stack = ExitStack()
    for module, forward in changes:
        stack.enter_context(replaced(module, "forward", forward))
    return stack
