"""A ReLU autoencoder with an L1 penalty, trained on entity activations; an L1 classifier chooses its features."""

from weakref import WeakKeyDictionary

import torch
from pydantic import PositiveFloat, PositiveInt
from torch.nn.functional import normalize

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.methods.common.autoencoder import Autoencoder
from ravel.methods.common.classifier import classify
from ravel.methods.common.featurizers import Size
from ravel.methods.common.labelled import activations
from ravel.progress import track

EXPANSION = 4
BATCH = 256

_trained: WeakKeyDictionary[Interchange, dict[tuple[float, ...], Autoencoder]] = WeakKeyDictionary()
"""The autoencoder does not depend on the target or the size, so it is trained once for them all."""


def fit(
    train: Interchange,
    target: str,
    size: Size = 0.016,
    penalty: PositiveFloat = 10,
    sparsity: PositiveFloat = 1,
    steps: PositiveInt = 1500,
    keep_error: bool = True,
) -> Featurizer:
    known, key = _trained.setdefault(train, {}), (sparsity, steps, keep_error, torch.initial_seed())
    if key not in known:
        with torch.random.fork_rng():
            known[key] = _autoencoder(train, sparsity, steps, keep_error)
    return classify(known[key], train, target, size, penalty)


def _autoencoder(train: Interchange, sparsity: float, steps: int, keep_error: bool) -> Autoencoder:
    raw = activations(train)
    mean, scale = raw.mean(0), raw.std(0).square().mean().sqrt()
    x, features = (raw - mean) / scale, EXPANSION * raw.shape[1]
    decoder = normalize(torch.randn(features, x.shape[1])).to(x).requires_grad_()
    encoder, bias = (decoder.detach().T.contiguous() / 2).requires_grad_(), x.new_zeros(features).requires_grad_()
    optimizer = torch.optim.Adam([encoder, bias, decoder], fused=True)
    for step in track(range(steps), "Training the autoencoder"):
        batch = x[torch.randint(len(x), (BATCH,))]
        with torch.autocast(x.device.type, torch.bfloat16, enabled=train.model.card.dtype == "bfloat16"):
            active = torch.addmm(bias, batch, encoder).relu()
            rebuilt = active @ decoder
        loss = (rebuilt - batch).square().sum() + sparsity * active.sum(0).float() @ decoder.norm(dim=1)
        optimizer.zero_grad()
        (loss / BATCH).backward()
        optimizer.param_groups[0]["lr"] = 0.1 / x.shape[1] ** 0.5 * min(1, 3 * (1 - step / steps))
        optimizer.step()
    norms = decoder.detach().norm(dim=1)
    return Autoencoder(
        input_bias=mean,
        encoder=encoder.detach() * norms,
        encoder_bias=bias.detach() * norms * scale,
        threshold=torch.zeros_like(norms),
        decoder=decoder.detach() / norms[:, None],
        decoder_bias=mean.clone(),
        mask=torch.ones_like(norms),
        layer=train.layer,
        keep_error=keep_error,
    )
