"""Find a method by name, check its settings against its signature, and call it."""

import inspect
from collections.abc import Callable
from importlib import import_module
from itertools import product
from typing import Any, get_type_hints

import torch
from pydantic import ConfigDict, ValidationError, create_model

from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.errors import RavelError, one_line

UNTRAINED = ("none", "full", "random")
METHODS = (*UNTRAINED, "pca", "sae", "rlap", "dbm", "mdbm", "das", "mdas", "omdas")

Method = Callable[..., Featurizer]


def find(method: str | Method) -> Method:
    """A bundled method's name, `module:function`, or the function itself."""
    if callable(method):
        return method
    if method in METHODS:
        return import_module(f"ravel.methods.{method}").fit
    module, _, function = method.partition(":")
    if not function:
        raise RavelError(f"unknown method {method!r}; use one of {', '.join(METHODS)}, or module:function")
    try:
        return getattr(import_module(module), function)
    except (ImportError, AttributeError) as error:
        raise RavelError(f"cannot import the method {method!r}: {error}") from None


def checked(method: str | Method, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings with their defaults, validated by the annotations of the method's own parameters."""
    function = find(method)
    hints = get_type_hints(getattr(function, "func", function), include_extras=True)
    fields: dict[str, Any] = {
        p.name: (hints.get(p.name, Any), ... if p.default is p.empty else p.default)
        for p in list(inspect.signature(function).parameters.values())[2:]
    }
    schema = create_model("Settings", __config__=ConfigDict(extra="forbid", arbitrary_types_allowed=True), **fields)
    try:
        return dict(schema(**settings))
    except ValidationError as error:
        raise RavelError(f"{method if isinstance(method, str) else 'settings'}: {one_line(error)}") from None


def fit(method: str | Method, train: Interchange, target: str, *, seed: int = 0, **settings: Any) -> Featurizer:
    """Fit a featurizer for `target` on the pairs of `train`. The seed is torch's, for the length of the call."""
    train.is_target(target)
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(seed)
        return find(method)(train, target, **checked(method, settings))


def grid(settings: dict[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the settings, where a list holds the values to try."""
    choices = [value if isinstance(value, list) and value else [value] for value in settings.values()]
    return [dict(zip(settings, values, strict=True)) for values in product(*choices)]
