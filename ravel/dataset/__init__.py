"""An entity type's tables, split and stored. No model is involved."""

from ravel.dataset.build import build_dataset
from ravel.dataset.settings import DatasetSettings
from ravel.dataset.store import read_dataset, write_dataset

__all__ = ["DatasetSettings", "build_dataset", "read_dataset", "write_dataset"]
