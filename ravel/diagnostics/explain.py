"""All that can be said of one base and source entity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from ravel.diagnostics.prompt import Contrast
from ravel.engine.featurizer import Featurizer
from ravel.engine.interchange import Interchange
from ravel.engine.score import LIVE
from ravel.errors import RavelError
from ravel.methods.common.featurizers import Axes
from ravel.model.load import Model
from ravel.text import fill

SHOWN_TOKENS = 5


@dataclass(frozen=True)
class Explanation:
    layer: int
    said: pd.DataFrame
    """By attribute: the `prompt`, and what the model says `before` the swap, `after` it, and for the `source`."""
    tokens: list[str]
    """The base prompt's."""
    site: int
    answer: str
    source_answer: str
    swap_map: pd.DataFrame
    saliency: np.ndarray
    reduction: list[str]


def explain(
    model: Model,
    base: str,
    source: str,
    templates: dict[str, str],
    source_template: str | None = None,
    featurizer: Featurizer | None = None,
    layer: int | None = None,
) -> Explanation:
    """Swap `featurizer`, or else the whole vector, in a template per attribute, and look closely at the first.

    The layer is by default the featurizer's, or else the deepest at which the entity's last token carries the answer.
    """
    contrast = Contrast(model, next(iter(templates.values())), base, source)
    swap_map, site = contrast.swap_map(), contrast.prompts[0].site
    if layer is None:
        layer = getattr(featurizer, "layer", swap_map.index[swap_map[site] >= LIVE * swap_map[site].max()][-1])
    pairs = pd.DataFrame({"attribute": list(templates), "base_template": list(templates.values())})
    pairs = pairs.assign(base_entity=base, source_entity=source, source_template=source_template or contrast.template)
    pairs = pairs.assign(base_answer="?", source_answer="?")  # only scores read them
    ours, theirs = (Interchange(model, pairs.assign(base_entity=entity), layer) for entity in (base, source))
    nothing, everything = (Axes(torch.full([model.card.width], bit, device=model.device)) for bit in (0.0, 1.0))
    said = {
        "prompt": [fill(template, base) for template in templates.values()],
        "before": ours.generate(nothing, SHOWN_TOKENS),
        "after": ours.generate(everything if featurizer is None else featurizer, SHOWN_TOKENS),
        "source": theirs.generate(nothing, SHOWN_TOKENS),
    }
    answer, source_answer = (model.tokenizer.spell(tuple(tokens)) for tokens in contrast.answers)
    table, saliency, reduction = pd.DataFrame(said, list(templates)), contrast.saliency(), contrast.reduction()
    return Explanation(int(layer), table, contrast.labels, site, answer, source_answer, swap_map, saliency, reduction)


def templates_of(pairs: pd.DataFrame, first: str | None = None, template: str | None = None) -> dict[str, str]:
    """An instance's shortest template per attribute. The attribute `first` leads, with `template` if one is given."""
    asking = pairs.groupby("attribute", sort=False)["base_template"]
    templates = asking.agg(lambda texts: min(texts, key=len)).to_dict()
    if first and first not in templates and not template:
        raise RavelError(f"the instance has no attribute {first!r}; it has {', '.join(templates)}")
    first = first or ("your prompt" if template else next(iter(templates)))
    return {first: ""} | templates | ({first: template} if template else {})
