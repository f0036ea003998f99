"""Check the settings that need the model or the methods, and pin the model's revision and dtype."""

from functools import partial
from typing import Any

from ravel.errors import RavelError
from ravel.files import write_text
from ravel.methods.common.featurizers import count
from ravel.methods.pretrained import choose_features, load_sae
from ravel.methods.registry import METHODS, checked, grid
from ravel.model.card import ModelCard, resolve
from ravel.stages.study import Study


def run(study: Study) -> None:
    card = resolve(study.model)
    check(study, card)
    write_text(study.data("model.json"), card.model_dump_json(indent=2))


def check(study: Study, card: ModelCard) -> None:
    profile, names = study.active, ["saes", *METHODS, *study.own, *study.saes]
    if taken := [name for name in names if names.count(name) > 1]:
        raise RavelError(f"the name {taken[0]} is taken; give your method or SAE another")
    if profile.layer.fixed is not None:
        card.check_layer(profile.layer.fixed)
    trials: list[tuple[Any, dict[str, Any]]] = [(name, {}) for name in study.methods]
    trials += [*profile.fit.items(), ("mdas", profile.layer.mdas)]
    for name, settings in study.own.items():
        if not isinstance(settings.get("method"), str):
            raise RavelError(f"own.{name} needs the key `method`, with a value such as methods.means:fit")
        trials.append((settings["method"], {key: value for key, value in settings.items() if key != "method"}))
    for method, settings in trials:
        for setting in grid(settings):
            size = checked(method, setting).get("size")
            if size and method in study.methods and method != "sae":
                count(size, card.width)
    checked_saes(study, card)


def checked_saes(study: Study, card: ModelCard) -> dict[str, int]:
    """The layer of each pretrained autoencoder."""
    layers = {}
    for name, path in study.saes.items():
        sae = load_sae(path)
        card.check_layer(sae.layer)
        if sae.width != card.width:
            raise RavelError(f"the SAE {name} is {sae.width} wide, and {card.name} is {card.width} wide")
        for setting in grid(study.active.saes):
            checked(partial(choose_features, sae), setting)
        layers[name] = sae.layer
    return layers
