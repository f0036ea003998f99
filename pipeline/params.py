"""Run a stage with the settings in `params.yaml` and the arguments of the command line."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

from ravel.errors import RavelError
from ravel.stages.params import read_study


def main(stage: Callable[..., None]) -> None:
    try:
        stage(read_study(Path("params.yaml")), *sys.argv[1:])
    except (RavelError, OSError) as error:
        sys.exit(f"error: {error}")
    gc.freeze()  # spares a search of every object on the way out
