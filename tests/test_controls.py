import numpy as np
import pandas as pd
import planted
import pytest
import tiny
import torch
from scipy.spatial.distance import cdist

import ravel
from ravel.methods.common.featurizers import Linear
from ravel.scores.controls import distances, shuffled


def test_shuffling_deals_out_the_training_answers_within_a_template_and_nothing_else():
    pairs = planted.make_pairs(planted.ENTITIES, 800).assign(split=["train", "entity_test"] * 400)
    pairs = pairs.assign(base_value=pairs["base_answer"], source_value=pairs["source_answer"])
    dealt, train = shuffled(pairs, 0), pairs["split"] == "train"
    changed = (dealt != pairs).any()
    assert set(changed[changed].index) == {"source_answer", "source_value", "base_value"}
    pd.testing.assert_frame_equal(dealt[~train], pairs[~train])
    assert dealt.value_counts(["base_template", "source_answer"]).to_dict() == (
        pairs.value_counts(["base_template", "source_answer"]).to_dict()
    )
    assert (dealt["source_answer"] == pairs["source_answer"])[train].mean() < 0.45


def test_distances_match_scipy(model):
    test = ravel.Interchange(model, tiny.make_pairs(41), 1)
    read, write = torch.randn(2, 3, tiny.WIDTH, generator=torch.Generator().manual_seed(0))
    base, source = (test.forest.states(nodes).numpy() for nodes in (test.forest.sites, test.forest.donors))
    patched, natural = base + (source - base) @ read.numpy().T @ write.numpy(), np.concatenate([base, source])
    entities = np.concatenate([test.pairs["base_entity"], test.pairs["source_entity"]])
    apart = [cdist(base[[i]], natural[entities != entity]).min() for i, entity in enumerate(test.pairs["base_entity"])]
    assert distances(Linear(read, write), test) == pytest.approx(
        {
            "norm": np.median(np.linalg.norm(patched, axis=1) / np.linalg.norm(base, axis=1)),
            "distance": np.median(cdist(patched, natural).min(1)) / np.median(apart),
        },
        rel=1e-4,
    )
    assert distances(ravel.fit("none", test, "Country"), test) == pytest.approx({"norm": 1, "distance": 0}, abs=1e-5)
