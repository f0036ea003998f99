"""Check the settings that need the model or the methods, and pin the model's revision and dtype."""

from functools import partial
from typing import Any

from ravel.errors import RavelError
from ravel.files import write_text
from ravel.methods.pretrained import choose_features
from ravel.methods.registry import checked, grid
from ravel.model.card import ModelCard, resolve
from ravel.stages.study import Study


def run(study: Study) -> None:
    write_text(study.data("model.json"), check(study).model_dump_json(indent=2))


def check(study: Study) -> ModelCard:
    card, profile = resolve(study.model), study.active
    if profile.layer.fixed is not None:
        card.check_layer(profile.layer.fixed)
    if twice := set(study.saes) & {*study.methods, *study.own} or {"saes"} & set(study.own):
        raise RavelError(f"the name {min(twice)} is taken; choose another")
    trials: list[tuple[Any, dict[str, Any]]] = [
        (name, profile.fit.get(name, {})) for name in dict.fromkeys([*study.methods, *profile.fit])
    ]
    for name, settings in study.own.items():
        if name in study.methods or "method" not in settings:
            raise RavelError(f"own.{name} needs a name that no listed method has, and the key `method`")
        trials.append((settings["method"], {key: value for key, value in settings.items() if key != "method"}))
    for method, settings in [*trials, ("mdas", profile.layer.mdas), (partial(choose_features, None), profile.saes)]:
        for setting in grid(settings):
            checked(method, setting)
    return card
