"""Choose a featurizer's features without intervening."""

import warnings

import torch

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.methods.common.featurizers import count
from ravel.methods.common.labelled import labelled
from ravel.methods.common.masks import with_mask


def classify(featurizer: Featurizer, train: Interchange, target: str, size: float, penalty: float) -> Featurizer:
    """Mask in the `size` features that matter most to a linear classifier of the value, with an L1 penalty."""
    from sklearn.svm import LinearSVC

    states, labels = labelled(train, target)
    features = featurizer.encode(states)
    spread = features.std(0)
    if not spread.any():
        raise RavelError(f"no feature varies over the train entities, so none can be chosen for {target}")
    x = (features - features.mean(0)) / spread.square().mean().sqrt()
    classifier = LinearSVC(penalty="l1", C=1 / penalty, tol=1e-2, max_iter=100, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # the ranking settles long before the weights converge
        classifier.fit(x.cpu().double().numpy(), labels.cpu().numpy())
    weights = torch.from_numpy(classifier.coef_).to(spread).norm(dim=0)
    by_spread = spread.argsort(descending=True, stable=True)  # settles the order of those that have no weight
    ranked = by_spread[(weights * spread)[by_spread].argsort(descending=True, stable=True)]
    chosen = ranked[: count(size, states.shape[1], len(spread))]
    return with_mask(featurizer, torch.zeros_like(spread).index_fill(0, chosen, 1))
