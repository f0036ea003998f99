"""An entity type's tables, split and stored. No model is involved."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ravel.dataset.build import build_dataset
    from ravel.dataset.settings import DatasetSettings
    from ravel.dataset.store import read_dataset, write_dataset

__all__ = ["DatasetSettings", "build_dataset", "read_dataset", "write_dataset"]
_MODULES = {"DatasetSettings": "settings", "build_dataset": "build", "read_dataset": "store", "write_dataset": "store"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that reading the settings does not load pandas."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
