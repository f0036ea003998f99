"""Activations labelled with an attribute's value, for the methods that never intervene while they fit."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ravel.engine.interchange import Interchange
from ravel.errors import RavelError

PER_ENTITY = 6


def _prompts(train: Interchange) -> pd.Series:
    """The entity at each distinct site, base or source."""
    entities = np.concatenate([train.pairs["base_entity"], train.pairs["source_entity"]])
    return pd.Series(entities, np.concatenate([train.sites, train.donors])).groupby(level=0).first()


def activations(train: Interchange) -> Tensor:
    """The state at the entity's last token in every distinct prompt of the pairs."""
    return train.states(_prompts(train).index.to_numpy(copy=True))


def labelled(train: Interchange, target: str) -> tuple[Tensor, Tensor]:
    """Activations of a few prompts per entity, and the index of that entity's value of `target`."""
    pairs = train.pairs[train.is_target(target)]
    column = "value" if "base_value" in pairs else "answer"
    sides = [pairs.set_index(f"{side}_entity")[f"{side}_{column}"].str.strip() for side in ("base", "source")]
    values = pd.concat(sides).groupby(level=0).agg(lambda answers: answers.mode().iloc[0])
    prompts = _prompts(train).sample(frac=1, random_state=int(torch.randint(2**31, ())))
    labels = prompts.groupby(prompts).head(PER_ENTITY).map(values).dropna().sort_index()
    if labels.nunique() < 2:
        raise RavelError(f"the pairs give {target} one value only")
    states = train.states(labels.index.to_numpy(copy=True))
    return states, torch.from_numpy(pd.factorize(labels)[0]).to(states.device)


def class_means(x: Tensor, labels: Tensor) -> Tensor:
    """Per class, its mean less the overall mean, weighted so that their Gram matrix is the between-class covariance."""
    members = torch.nn.functional.one_hot(labels).to(x)
    return members.T @ (x - x.mean(0)) / (members.sum(0)[:, None] * len(x)).sqrt()
