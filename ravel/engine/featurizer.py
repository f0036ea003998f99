"""The contract of every method, and the one formula that applies it."""

from typing import Protocol

from torch import Tensor


class Featurizer(Protocol):
    """Maps float32 rows of the residual stream to features and back. `mask` marks the features to swap."""

    @property
    def mask(self) -> Tensor: ...

    def encode(self, x: Tensor) -> Tensor: ...

    def decode(self, features: Tensor) -> Tensor: ...


def interchange(featurizer: Featurizer, base: Tensor, source: Tensor, keep_error: bool = True) -> Tensor:
    """`base` with the masked features of `source`, and by default with whatever the featurizer cannot reconstruct."""
    features = featurizer.encode(base)
    swapped = featurizer.decode(features + featurizer.mask * (featurizer.encode(source) - features))
    return base + (swapped - featurizer.decode(features)) if keep_error else swapped
