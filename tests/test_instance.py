"""The filter and the pairs, on a scripted model whose knowledge is known and on SmolLM2."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import planted
import pytest
import tiny
import torch

import ravel
from ravel.dataset import DatasetSettings, build_dataset
from ravel.instance.pairs import make_pairs
from ravel.instance.quiz import Answerer, Quiz
from ravel.instance.select import select
from ravel.instance.settings import FilterSettings, PairSettings
from ravel.model.text import Tokenizer
from ravel.sources.tables import AttributeSpec, Tables, TypeSpec

SPLITS = {
    "train": ("train", "train"),
    "entity_dev": ("dev", "train"),
    "entity_test": ("test", "train"),
    "context_dev": ("train", "dev"),
    "context_test": ("train", "test"),
}


@pytest.fixture(scope="module")
def toy(planted_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("types") / "toy"
    planted.write_type(folder)
    return Answerer(ravel.load_model(planted_model()[0], device="cpu")), build_dataset(folder, DatasetSettings(), 0)


def relabel(tables, attribute, entities, values):
    rows = tables.entities.copy()
    hit = (rows["attribute"] == attribute) & rows["entity"].isin(entities)
    rows["values"] = [values if change else old for old, change in zip(rows["values"], hit, strict=True)]
    return replace(tables, entities=rows)


def test_the_filter_keeps_what_is_known_and_gives_each_reason(toy):
    answerer, tables = toy
    unknown = planted.ENTITIES[:20]
    answers, selection = select(
        Quiz(answerer, relabel(tables, "Color", unknown, ["pink"])), "toy", FilterSettings(entities=76), 0
    )
    assert selection.kept == ["Color", "Shape"]
    assert "0.0% right" in selection.attributes["Size"].dropped
    assert selection.attributes["Color"].before < selection.attributes["Color"].after == 100
    assert set(answers["entity"]) == set(planted.ENTITIES[20:])
    counts = answers.groupby(["attribute", "template_split"])["template"].nunique()
    assert counts["Shape"].to_dict() == {"train": 6, "dev": 4, "test": 4}


def test_the_entities_never_shrink_to_save_an_attribute_but_it_can_be_pinned(toy):
    answerer, tables = toy
    tables = relabel(tables, "Color", planted.ENTITIES[:40], ["pink"])
    answers, selection = select(Quiz(answerer, tables), "toy", FilterSettings(entities=90), 0)
    assert answers.empty and not selection.usable
    assert re.search(r"knows too little of toy.*Color: 62\.2% right.*Use a larger model", selection.shortfall("toy"))
    answers, selection = select(
        Quiz(answerer, tables), "toy", FilterSettings(entities=90, attributes_of={"toy": ["Color", "Shape"]}), 0
    )
    assert selection.kept == ["Color", "Shape"] and answers["entity"].nunique() == 90


def test_an_attribute_with_one_answer_is_dropped(toy):
    answerer, tables = toy
    others = [entity for entity in planted.ENTITIES if planted.value(entity, "Color")]
    tables = replace(tables, entities=tables.entities[~tables.entities["entity"].isin(others)])
    _, selection = select(Quiz(answerer, tables), "toy", FilterSettings(entities=24), 0)
    assert "too few distinct answers" in selection.attributes["Color"].dropped


def test_a_consistent_attribute_takes_the_models_own_answers(toy):
    answerer, tables = toy
    spec = TypeSpec(attributes=tables.spec.attributes | {"Color": AttributeSpec(matcher="consistent")})
    tables = replace(relabel(tables, "Color", planted.ENTITIES, []), spec=spec)
    answers, _ = select(Quiz(answerer, tables), "toy", FilterSettings(entities=90), 0)
    for row in answers[answers["attribute"] == "Color"].itertuples():
        assert row.accepted == [planted.ANSWERS["Color"][planted.value(row.entity, "Color")]]


def test_answers_are_what_generate_gives():
    model = ravel.load_model("HuggingFaceTB/SmolLM2-135M", "float32", device="cpu")
    tables = build_dataset("city", DatasetSettings(), 0)
    templates = tables.templates.dropna(subset="attribute").groupby("attribute").head(1)
    quiz = Quiz(Answerer(model), tables)
    grid = quiz.ask(templates, ["Osaka", "São Paulo"]).dropna(subset="said")
    assert model.fast and grid["correct"].sum() >= 4
    for row in grid.itertuples():
        prompt = model.tokenizer.inner(row.template.replace("%s", row.entity), return_tensors="pt")
        with torch.no_grad():
            tokens = model.network.module.generate(**prompt, max_new_tokens=10, do_sample=False, pad_token_id=0)
        text = model.tokenizer.inner.decode(tokens[0, prompt.input_ids.shape[1] :])
        assert text.startswith(row.said)
        reading = quiz.matchers[row.attribute, row.template].read(text)
        assert row.answer == (reading.span if reading else None)


COUNTRIES = ["China"] * 12 + ["Niger", "Nigeria", "Guinea", "Guinea-Bissau", "United States", "Peru", "Chad", "Mali"]


@pytest.fixture(scope="module", params=[0, 1])
def drawn(request):
    """Pairs from made-up answers that hold every trap."""
    rng = np.random.default_rng(request.param)
    splits = ["train", "train", "dev", "test"]
    entities = {f"Town{i}x": splits[i // 20 % 4] for i in range(160)}
    truth = {("Country", e): [COUNTRIES[i % 20]] for i, e in enumerate(entities)}
    truth |= {("Tongue", e): [["Ga"], ["Ewe"], ["Ga", "Ewe"], ["Twi"]][i % 4] for i, e in enumerate(entities)}
    templates = [
        (f"Town{7 * i}x {a} {i}: %s is", a, None, splits[i % 4]) for a in ("Country", "Tongue") for i in range(16)
    ]
    templates += [(f"Walk {i} to %s now", None, None, splits[i % 4]) for i in range(12)]
    templates += [(f"Only {i} about %s here", None, e, rng.choice(splits)) for i, e in enumerate(entities)]
    rows = []
    for template, attribute, _, template_split in templates[:32]:
        for entity, split in entities.items():
            right = truth[attribute, entity]
            answer = " " + ("USA" if right[0] == "United States" and rng.random() < 0.4 else right[0])
            usable = f"{entity} " not in template
            rows.append((attribute, template, template_split, entity, split, answer, right[0], right, usable))
    columns = "attribute template template_split entity entity_split answer value accepted repeatable"
    tables = Tables(
        pd.DataFrame(
            [(e, a, v, entities[e]) for (a, e), v in truth.items()], columns=["entity", "attribute", "values", "split"]
        ),
        pd.DataFrame(templates, columns=["template", "attribute", "entity", "split"]).assign(form=None),
        TypeSpec(attributes={"Country": AttributeSpec(aliases={"United States": ["USA"]}), "Tongue": AttributeSpec()}),
    )
    inputs = (
        pd.DataFrame(rows, columns=columns.split()),
        tables,
        Tokenizer(tiny.make_tokenizer()),
        PairSettings(train=600),
    )
    return (
        make_pairs(*inputs, request.param),
        tables,
        truth,
        entities,
        lambda seed=request.param: make_pairs(*inputs, seed),
    )


def test_no_split_leaks(drawn):
    pairs, tables, _, entities, _ = drawn
    templates = tables.templates.set_index("template")
    assert set(pairs["split"]) == set(SPLITS)
    for pair in pairs.itertuples():
        entity_split, template_split = SPLITS[pair.split]
        assert entities[pair.base_entity] == entities[pair.source_entity] == entity_split
        assert templates.loc[pair.base_template, ["attribute", "split"]].tolist() == [pair.attribute, template_split]
        tied, split = templates.loc[pair.source_template, ["entity", "split"]]
        assert pd.isna(tied) or tied == pair.source_entity
        assert split == template_split or (pd.notna(tied) and pair.split.startswith("entity"))
    assert pairs["source_template"].str.startswith("Only").any()


def test_answers_differ_as_values_and_are_unambiguous(drawn):
    pairs, _, truth, _, _ = drawn
    for pair in pairs.itertuples():
        assert pair.base_value not in truth[pair.attribute, pair.source_entity]
        assert pair.source_value not in truth[pair.attribute, pair.base_entity]
        assert not pair.base_answer.startswith(pair.source_answer) and not pair.source_answer.startswith(
            pair.base_answer
        )
        for template in (pair.base_template, pair.source_template):
            assert pair.base_entity not in template and pair.source_entity not in template
    assert {" Guinea", " Guinea-Bissau", " Niger"} & {*pairs["base_answer"], *pairs["source_answer"]} == {
        " Guinea-Bissau",
        " Niger",
    }
    assert pairs.groupby(["base_template", "source_value"])["source_answer"].nunique().max() == 1


def test_sources_are_balanced_and_pairs_distinct_and_seeded(drawn):
    pairs, *_, again = drawn
    train = pairs[(pairs["split"] == "train") & (pairs["attribute"] == "Country")]
    assert train["source_kind"].value_counts().to_dict() == {"same": 200, "other": 200, "entity": 200}
    assert (train["source_value"] == "China").mean() == pytest.approx(0.1 / (0.1 + 7 * 0.05), abs=0.04)  # not 0.6
    assert not pairs.duplicated().any()
    assert again().equals(pairs) and not again(7).equals(pairs)
