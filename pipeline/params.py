"""Run a stage with the settings in `params.yaml` and the arguments of the command line."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

import yaml
from pydantic import ValidationError

from ravel.errors import RavelError, one_line
from ravel.stages.study import Study


def main(stage: Callable[..., None]) -> None:
    try:
        study = Study.model_validate(yaml.safe_load(Path("params.yaml").read_bytes()))
    except ValidationError as error:
        sys.exit(f"error: params.yaml: {one_line(error)}")
    except yaml.YAMLError as error:
        sys.exit(f"error: params.yaml: {' '.join(str(error).split())}")
    try:
        stage(study, *sys.argv[1:])
    except (RavelError, OSError) as error:
        sys.exit(f"error: {error}")
    gc.freeze()  # spares a search of every object on the way out
