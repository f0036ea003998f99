import numpy as np
import pandas as pd
import pytest

import ravel
from ravel.engine.score import score
from ravel.scores.bootstrap import difference, rates, summary


def outcomes(rng, spread=0.0, count=600):
    """Hits at a true rate of 50%, where base entities, source entities and templates each shift the odds."""
    units = {
        name: rng.integers(size, size=count)
        for name, size in (("base_entity", 60), ("source_entity", 60), ("base_template", 24))
    }
    odds = sum(spread * rng.normal(size=60)[unit] for unit in units.values())
    attribute = np.array(list("ABC"))[units["base_template"] % 3]
    hit = rng.random(count) < 1 / (1 + np.exp(-odds))
    return pd.DataFrame(
        {**units, "split": "entity_test", "pair": range(count), "attribute": attribute, "target": "A", "hit": hit}
    )


def test_the_observed_score_is_the_engines():
    table = outcomes(np.random.default_rng(0))
    np.testing.assert_allclose(
        rates(table)["A"][:, 0], score(table["hit"].to_numpy(), table["attribute"].to_numpy(), "A"), rtol=1e-5
    )


def test_intervals_cover_the_truth_when_hits_are_clustered_and_naive_ones_do_not():
    rng = np.random.default_rng(0)
    found = pd.DataFrame([summary(rates(outcomes(rng, spread=1.2))["A"]) for _ in range(60)])
    assert ((found["ci_low"] < 50) & (found["ci_high"] > 50)).mean() >= 0.9
    assert (found["ci_high"] - found["ci_low"]).mean() < 2 * 3.92 * found["disentangle"].std()
    assert ((found["disentangle"] - 50).abs() < 196 * (0.25 / 533) ** 0.5).mean() < 0.8


def test_a_difference_is_paired():
    rng = np.random.default_rng(0)
    weak = outcomes(rng, spread=1.2)
    strong = weak.assign(hit=weak["hit"] | (rng.random(len(weak)) < 0.1))
    gap, alone = difference(strong, weak).iloc[-1], summary(rates(weak)["A"])
    assert 0 < gap["ci_low"] < gap["disentangle"] < gap["ci_high"] < alone["ci_high"] - alone["ci_low"]
    assert (difference(weak, weak)[["ci_low", "ci_high"]] == 0).all(axis=None)
    with pytest.raises(ravel.RavelError, match="same pairs"):
        difference(weak, outcomes(rng))
