"""The contract of every method, and the one formula that applies it."""

from typing import Protocol

from torch import Tensor


class Featurizer(Protocol):
    """Maps float32 rows of the residual stream to features and back. `mask` marks the features to swap."""

    @property
    def mask(self) -> Tensor: ...

    def encode(self, x: Tensor) -> Tensor: ...

    def decode(self, features: Tensor) -> Tensor: ...


def interchange(featurizer: Featurizer, base: Tensor, source: Tensor) -> Tensor:
    """`base` with the masked features of `source`."""
    return overwrite(featurizer, base, featurizer.encode(source))


def overwrite(featurizer: Featurizer, base: Tensor, new: Tensor) -> Tensor:
    """`base` with its masked features set to `new`. What the featurizer cannot reconstruct stays, unless it objects."""
    features = featurizer.encode(base)
    written = featurizer.decode(features + featurizer.mask * (new - features))
    return base + (written - featurizer.decode(features)) if getattr(featurizer, "keep_error", True) else written
