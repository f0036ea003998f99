"""A study from a file of parameters, and changes to it."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ravel.errors import RavelError, one_line
from ravel.stages.study import Study

DEFAULT, PAPER = (Path(__file__).with_name("presets") / f"{name}.yaml" for name in ("default", "paper"))


def parse(text: str | bytes, source: object) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise RavelError(f"{source}: {' '.join(str(error).split())}") from None


def read_study(path: Path, *changes: dict[str, Any]) -> Study:
    """A change maps dotted keys, such as `quick.fit.mdas.size`, to their new values."""
    params = parse(path.read_bytes(), path.name)
    if not isinstance(params, dict):
        raise RavelError(f"{path} holds no settings")
    for key, value in (item for change in changes for item in change.items()):
        *parents, last = key.split(".")
        section = params
        for parent in parents:
            if not isinstance(section := section.setdefault(parent, {}), dict):
                raise RavelError(f"cannot set {key}, since {parent} has no keys")
        section[last] = value
    try:
        return Study.model_validate(params)
    except ValidationError as error:
        raise RavelError(one_line(error) if any(changes) else f"{path.name}: {one_line(error)}") from None
