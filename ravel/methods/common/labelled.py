"""Activations labelled with an attribute's value, for the methods that never intervene while they fit."""

import json

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ravel.engine.interchange import Interchange
from ravel.errors import RavelError
from ravel.instance.store import entity_values

PER_ENTITY = 6
CONTEXTS = 4
"""Prompts for each entity that has no label."""


def _prompts(train: Interchange) -> pd.Series:
    """The entity at each distinct site, base or source."""
    entities = np.concatenate([train.pairs["base_entity"], train.pairs["source_entity"]])
    return pd.Series(entities, np.concatenate([train.forest.sites, train.forest.donors])).groupby(level=0).first()


def activations(train: Interchange) -> Tensor:
    """The state at the entity's last token in the pairs' prompts, and for other entities that the instance lists.

    An instance keeps a few hundred entities. A method that needs no labels would learn those by heart.
    """
    others = np.repeat(json.loads(train.pairs.attrs.get("train_entities", "[]")), CONTEXTS)
    templates = train.pairs["source_template"].sample(len(others), replace=True, random_state=0)
    sites = train.forest.plant(templates, others.tolist())
    sites = sites[train.forest.runner.tree["depth"][sites] > 0]  # a first token is an attention sink
    return train.forest.states(np.union1d(_prompts(train).index, sites))


def labelled(train: Interchange, target: str) -> tuple[Tensor, Tensor]:
    """Activations of a few prompts per entity, and the index of that entity's value of `target`."""
    values = entity_values(train.pairs[train.is_target(target)])
    prompts = _prompts(train).sample(frac=1, random_state=int(torch.randint(2**31, ())))
    labels = prompts.groupby(prompts).head(PER_ENTITY).map(values).dropna().sort_index()
    if labels.nunique() < 2:
        raise RavelError(f"the pairs give {target} one value only")
    states = train.forest.states(labels.index.to_numpy(copy=True))
    return states, torch.from_numpy(pd.factorize(labels)[0]).to(states.device)


def class_means(x: Tensor, labels: Tensor) -> Tensor:
    """Per class, its mean less the overall mean, weighted so that their Gram matrix is the between-class covariance."""
    members = torch.nn.functional.one_hot(labels).to(x)
    return members.T @ (x - x.mean(0)) / (members.sum(0)[:, None] * len(x)).sqrt()
