"""RAVEL: does a feature of a model's residual stream carry one attribute of an entity, and no other?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ravel.diagnostics.explain import explain as explain
    from ravel.diagnostics.probes import probe as probe
    from ravel.engine.featurizer import Featurizer as Featurizer
    from ravel.engine.interchange import Interchange as Interchange
    from ravel.errors import RavelError as RavelError
    from ravel.instance.store import load_pairs as load_pairs
    from ravel.methods.common.labelled import labelled as labelled
    from ravel.methods.common.masks import learn_mask as learn_mask
    from ravel.methods.common.store import load_featurizer as load_featurizer
    from ravel.methods.common.store import save_featurizer as save_featurizer
    from ravel.methods.pretrained import choose_features as choose_features
    from ravel.methods.pretrained import load_sae as load_sae
    from ravel.methods.registry import fit as fit
    from ravel.model.load import load_model as load_model

_HOMES = {
    "Featurizer": "engine.featurizer",
    "Interchange": "engine.interchange",
    "RavelError": "errors",
    "explain": "diagnostics.explain",
    "probe": "diagnostics.probes",
    "fit": "methods.registry",
    "choose_features": "methods.pretrained",
    "labelled": "methods.common.labelled",
    "learn_mask": "methods.common.masks",
    "load_featurizer": "methods.common.store",
    "load_sae": "methods.pretrained",
    "save_featurizer": "methods.common.store",
    "load_model": "model.load",
    "load_pairs": "instance.store",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use: torch takes seconds, and the command line and the datasets do without it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'ravel' has no attribute {name!r}")
    return getattr(import_module(f"ravel.{_HOMES[name]}"), name)
