"""Training passes with padded shapes: as CUDA graphs where there is a GPU, and else run directly."""

from types import SimpleNamespace

import numpy as np
import pytest
import tiny
import torch
from hypothesis import given
from hypothesis import strategies as st

import ravel
from ravel.model.graphs import Graphs, bucket

HAS_GPU = torch.cuda.is_available()


@given(st.integers(1, 10**6))
def test_a_bucket_has_room_to_spare_but_not_much(size):
    assert size < bucket(size) <= 1.5 * size + 1


@pytest.mark.parametrize("layer", [1, tiny.DEPTH - 1])
@pytest.mark.parametrize("architecture", sorted(set(tiny.ARCHITECTURES) - tiny.PLAIN_ONLY))
def test_padded_passes_give_the_plain_paths_losses_and_gradients(saved, architecture, layer):
    model, found = ravel.load_model(saved(architecture)[0], "float32", device="cuda:0" if HAS_GPU else "cpu"), []
    for model.fast in (False, True):
        train = ravel.Interchange(model, tiny.make_pairs(48), layer)
        if model.fast and not HAS_GPU:
            train.forest.runner._graphs = SimpleNamespace(run=lambda function, inputs, _: function(*inputs))
        featurizer = ravel.fit("random", train, "Country", size=12)
        featurizer.read.requires_grad_()
        losses = [train.backward(featurizer, "Country", rows, np.ones(8)) for rows in np.arange(48).reshape(6, 8)]
        found.append((torch.stack(losses), featurizer.read.grad / featurizer.read.grad.abs().max().clamp(min=1)))
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-4)
    assert not HAS_GPU or all(train.forest.runner._graphs._known.values())


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
def test_a_function_that_reads_from_the_gpu_is_run_and_not_recorded():
    graphs = Graphs()
    for value in (2.0, 3.0):
        x = torch.tensor([value], device="cuda", requires_grad=True)
        assert graphs.run(lambda x: x * x.item(), [x], []).item() == value**2
