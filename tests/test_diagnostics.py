"""Probes, ablation and explanations, on the planted model, where the answers are known."""

import itertools

import numpy as np
import pandas as pd
import planted
import pytest
import tiny
import torch
from rich.console import Console

import ravel
from ravel.diagnostics.probes import _states
from ravel.diagnostics.prompt import Contrast
from ravel.methods.common.featurizers import Axes, Linear
from ravel.report.explanation import draw, show

TEMPLATES = {"Color": "o1 o2 %s o3 color", "Shape": "o1 %s shape"}


@pytest.fixture(scope="module")
def toy(planted_model):
    folder, subspaces = planted_model()
    return ravel.load_model(folder, device="cpu"), {name: Linear(rows) for name, rows in subspaces.items()}


def test_a_probe_finds_what_is_planted_and_nothing_else(toy):
    train, dev, test = planted.ENTITIES[:64], planted.ENTITIES[64:80], planted.ENTITIES[80:]
    splits = {"train": train, "entity_dev": dev, "entity_test": test, "context_test": train}
    pairs = pd.concat(
        planted.make_pairs(names, 600, i).assign(split=split) for i, (split, names) in enumerate(splits.items())
    )
    coins = dict(zip(planted.ENTITIES, np.random.default_rng(0).choice(list("abcdefgh"), 96), strict=True))
    absent = pairs.assign(
        attribute="Coin", **{f"{s}_answer": pairs[f"{s}_entity"].map(coins) for s in ("base", "source")}
    )
    found = ravel.probe(toy[0], pd.concat([pairs, absent])).set_index(["attribute", "layer"])
    assert len(found) == 3 * 2
    known = found.loc[list(planted.ANSWERS)]
    assert (known["accuracy"] == 100).all() and known["majority"].between(20, 30).all()
    assert (known["selectivity"] > 15).all()
    assert (found.loc["Coin", "accuracy"] < 35).all() and (found.loc["Coin", "selectivity"].abs() < 15).all()


@pytest.mark.parametrize("architecture", ["llama", "bloom"])
def test_one_pass_gives_every_layers_state(saved, architecture):
    folder, module, tokenizer = saved(architecture)
    prompts = tiny.make_pairs(12).rename(columns={"base_template": "template", "base_entity": "entity"})
    states = _states(ravel.load_model(folder, device="cpu"), prompts)
    for i, prompt in enumerate(prompts.itertuples()):
        tokens, site = tiny.Oracle(module, tokenizer, 0).locate(prompt.template, prompt.entity)
        hidden = module(torch.tensor([tokens]), output_hidden_states=True).hidden_states
        for layer in range(tiny.DEPTH - 1):  # the last is given after the final norm
            torch.testing.assert_close(states[layer][i], hidden[layer + 1][0, site], atol=1e-3, rtol=1e-4)


def test_ablating_a_planted_feature_leaves_its_attribute_at_chance_and_the_other_alone(toy):
    model, features = toy
    test = ravel.Interchange(model, planted.make_pairs(planted.ENTITIES, 400), 0)
    for name, other in itertools.permutations(features):
        falls = test.ablate(features[name])
        assert falls[name] == pytest.approx(75, abs=10) and falls[other] == 0
    assert not test.ablate(Axes(torch.zeros(planted.WIDTH))).any()


def test_an_explanation_finds_the_planted_circuit(toy):
    model, features = toy
    found = ravel.explain(model, "e3", "e6", TEMPLATES, "o7 %s", features["Color"])
    firsts = found.said.map(lambda text: text.split()[0])[["before", "after", "source"]]
    assert firsts.to_numpy().tolist() == [["grey", "blue", "blue"], ["ball", "ball", "cube"]]
    assert (found.layer, found.site, found.answer, found.source_answer) == (0, 2, " grey", " blue")
    # The value lies at the entity after block 0, and at the question after block 1.
    assert (found.swap_map > 50).to_dict("list") == {2: [True, False], 3: [False, False], 4: [False, True]}
    assert found.saliency.sum() == pytest.approx(100) and found.saliency[[2, 4]].sum() > 95 and found.saliency[2] > 10
    assert found.reduction[0] == "o1 o2 e3 o3 color" and found.reduction[3:] == ["e3 color"]
    assert ravel.explain(model, "e3", "e6", TEMPLATES).said["after"]["Shape"].startswith(" cube")


def test_saliency_is_the_gradient_that_differences_give(saved):
    folder, module, _ = saved()
    contrast = Contrast(ravel.load_model(folder, device="cpu"), "People in %s speak", "Paris", "Tokyo")
    answer, count = contrast.answers[0], len(contrast.tokens)
    embedded = module.get_input_embeddings()(torch.tensor(contrast.tokens + answer[:-1])).detach()
    nudges = 1e-3 * torch.eye(embedded.numel())[: count * tiny.WIDTH].view(-1, *embedded.shape)

    def odds(inputs):
        chances = module(inputs_embeds=inputs).logits[:, count - 1 :].double().softmax(2)
        return chances[:, range(len(answer)), answer].logit().sum(1).detach()

    norms = (odds(embedded + nudges) - odds(embedded - nudges)).view(count, -1).norm(dim=1)
    np.testing.assert_allclose(contrast.saliency(), 100 * norms / norms.sum(), atol=0.2)


@pytest.mark.parametrize(("base", "source"), [("São Paulo", "Nan"), ("Nan", "São Paulo"), ("York", "New York")])
def test_swapping_the_last_vector_gives_the_sources_chance_whatever_the_entities_lengths(saved, base, source):
    folder, module, _ = saved()
    contrast = Contrast(ravel.load_model(folder, device="cpu"), "People in %s speak", base, source)
    found, (ours, theirs) = contrast.swap_map(), contrast.answers
    assert contrast.prompts[0].site in found and found.columns[-1] == len(contrast.tokens) - 1
    if ours[0] != theirs[0]:
        chance = module(torch.tensor([contrast.prompts[1].tokens])).logits[0, -1].softmax(0)[theirs[0]]
        assert found.iloc[-1, -1] == pytest.approx(100 * chance.item(), abs=0.01)


def test_users_text_stays_text_on_the_terminal_and_in_the_figure(model, tmp_path):
    found = ravel.explain(model, "[/b]\x1b$x^", "Paris", {"[red]<script>": "$ In %s one"})
    console = Console(record=True, width=300, quiet=False)
    show(found, console)
    text = console.export_text()
    assert "[red]<script>" in text and r"[/b]\x1b$x^" in text and "\x1b" not in text
    draw(found, tmp_path / "figure.svg")
    assert "Saliency" in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("source", "template", "message"),
    [
        ("e4", "o1 %s color", "for both entities"),
        ("e5", "color", "exactly one %s"),
        ("e5", "o1 " * 200 + "%s", "at most 128"),
    ],
)
def test_what_cannot_be_explained_is_named(toy, source, template, message):
    with pytest.raises(ravel.RavelError, match=message):
        ravel.explain(toy[0], "e0", source, {"Color": template})
