from dataclasses import replace

import pytest
import tiny
import torch

import ravel
from ravel.stages import shelf
from ravel.stages.shelf import Shelved


def results(model, folder, pairs=60, layer=1):
    train = Shelved(model, tiny.make_pairs(pairs), layer, folder)
    featurizer = ravel.fit("mdas", train, "Country", size=4, epochs=1)
    return featurizer.read.tolist(), train.generate(featurizer, 3)


@pytest.mark.parametrize(("architecture", "memory_gb"), [("llama", None), ("llama", 1e-4), ("bloom", None)])
def test_shelved_work_gives_the_same_bits_and_is_not_done_again(saved, tmp_path, architecture, memory_gb):
    model = ravel.load_model(saved(architecture)[0], "bfloat16", device="cpu", memory_gb=memory_gb)
    assert results(model, None) == results(model, tmp_path) == results(model, tmp_path)
    calls = []
    with model.network.module.register_forward_pre_hook(lambda *_: calls.append(1)):
        Shelved(model, tiny.make_pairs(60), 1, tmp_path).forest.prepare()
    assert not calls


def test_other_pairs_layers_and_weights_get_files_of_their_own(model, tmp_path):
    untrained = replace(model, untrained=True)
    for case in [(model, 60, 1), (model, 61, 1), (model, 60, 0), (untrained, 60, 1)]:
        assert results(case[0], tmp_path, *case[1:]) == results(case[0], None, *case[1:])
    assert len(list(tmp_path.iterdir())) == 4
    assert not torch.equal(untrained.network.head.weight, model.network.head.weight)


def test_a_cut_file_or_a_shelf_that_cannot_be_written_costs_only_time(model, tmp_path):
    whole = results(model, tmp_path)
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert results(model, tmp_path) == whole == results(model, file / "below")


def test_the_oldest_files_leave_a_full_shelf(model, tmp_path, monkeypatch):
    results(model, tmp_path)
    [first] = tmp_path.iterdir()
    monkeypatch.setattr(shelf, "LIMIT", 1.5 * first.stat().st_size)
    results(model, tmp_path, 59)
    assert len(list(tmp_path.iterdir())) == 1 and not first.exists()
