"""A sparse autoencoder as a featurizer, whether trained here or elsewhere."""

from typing import Any

import torch
from torch import Tensor, nn


class Autoencoder(nn.Module):
    """Its features are the pre-activations above their threshold, and among the `k` largest if given.

    `Autoencoder(**sae.state_dict(), **sae.settings)` rebuilds it.
    """

    def __init__(
        self,
        *,
        input_bias: Tensor,
        encoder: Tensor,
        encoder_bias: Tensor,
        threshold: Tensor,
        decoder: Tensor,
        decoder_bias: Tensor,
        mask: Tensor,
        layer: int,
        model_name: str | None = None,
        k: int | None = None,
        centered: bool = False,
        keep_error: bool = True,
    ) -> None:
        super().__init__()
        self.input_bias, self.threshold, self.mask = nn.Buffer(input_bias), nn.Buffer(threshold), nn.Buffer(mask)
        self.encoder, self.encoder_bias = nn.Buffer(encoder), nn.Buffer(encoder_bias)
        self.decoder, self.decoder_bias = nn.Buffer(decoder), nn.Buffer(decoder_bias)
        self.layer, self.model_name, self.k, self.centered, self.keep_error = layer, model_name, k, centered, keep_error

    @property
    def width(self) -> int:
        """The width of the residual stream that it reads."""
        return len(self.decoder_bias)

    @property
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments that are no tensors."""
        return {name: getattr(self, name) for name in ("layer", "model_name", "k", "centered", "keep_error")}

    def encode(self, x: Tensor) -> Tensor:
        pre = (self._seen(x) - self.input_bias) @ self.encoder + self.encoder_bias
        features = pre.where(pre > self.threshold, 0)
        if self.k is None:
            return features
        largest = features.topk(self.k, sorted=False)
        return torch.zeros_like(features).scatter(-1, largest.indices, largest.values)

    def decode(self, features: Tensor) -> Tensor:
        return features @ self.decoder + self.decoder_bias

    def quality(self, x: Tensor) -> dict[str, float]:
        """On some activations: the percentage of their variance that is lost, and the active features per row."""
        features, seen = self.encode(x), self._seen(x)
        lost = (self.decode(features) - seen).square().sum() / (seen - seen.mean(0)).square().sum()
        return {"unexplained": 100 * lost.item(), "active": (features != 0).sum().item() / len(x)}

    def _seen(self, x: Tensor) -> Tensor:
        # `decode` cannot restore a mean that was taken off, which such a model's LayerNorms discard anyway.
        return x - x.mean(-1, keepdim=True) if self.centered else x
