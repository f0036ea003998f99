import functools

import planted
import pytest
import tiny
import torch
from hypothesis import settings

import ravel

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)  # tiny models gain nothing from threads, and lose much when the machine is busy


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """The folder, module and tokenizer of a tiny random model."""

    @functools.cache
    def save(architecture="llama", style="bytes", bos=False, seed=0):
        folder, tokenizer = tmp_path_factory.mktemp(architecture), tiny.make_tokenizer(style, bos)
        module = tiny.make_module(architecture, tokenizer, seed)
        module.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder, module, tokenizer

    return save


@pytest.fixture(scope="session")
def model(saved):
    return ravel.load_model(saved()[0], device="cpu")


@pytest.fixture(scope="session")
def planted_model(tmp_path_factory):
    """The folder of a planted model and its true subspaces."""

    @functools.cache
    def plant(rotated=True):
        folder = tmp_path_factory.mktemp("planted")
        return folder, planted.plant(folder, rotated)

    return plant
