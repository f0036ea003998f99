import csv
import io
from html.parser import HTMLParser

import pandas as pd
import pytest
import tiny

import ravel
from ravel.instance.store import AttributeReport, Selection
from ravel.report.render import render
from ravel.report.tables import OVERALL, TypeRun, inert, score_tables
from ravel.scores.outcomes import evaluate
from ravel.scores.results import Results
from ravel.scores.sweep import choose, trial

NASTY = {"Country": "=1+1", "Language": "<script>|50%_$x$"}


@pytest.fixture(scope="module")
def runs(model):
    pairs = tiny.make_pairs(40).replace({"attribute": NASTY})
    pairs = pairs.replace({name: ("<script>", "=1+1")[i % 2] for i, name in enumerate(tiny.ENTITIES[:6])})
    test = ravel.Interchange(model, pairs.assign(split=["entity_test", "context_test"] * 20), 1)
    results = {}
    for method, setting in {"none": {}, "sae": {"steps": 5}, "das": {"size": 4, "epochs": 1}}.items():
        fitted = {target: ravel.fit(method, test, target, **setting) for target in NASTY.values()}
        parts = [evaluate(fitted[target], [(target, 0), (target, 1)], test, test) for target in fitted]
        trials = choose(method, [trial(f, t, setting, test) for t, f in fitted.items()])
        results[method] = Results.joined(parts, trials=trials)
    attributes = {name: AttributeReport(before=50, after=90) for name in NASTY.values()}
    selection = Selection(model=model.card, candidates=9, entities=9, prompts=9, needed=2, attributes=attributes)
    curve = pd.DataFrame({"method": "full", "layer": [0, 1], "cause": 1, "iso": 2, "disentangle": 1.5})
    probes = pd.DataFrame({"attribute": list(NASTY.values()), "layer": 0, "accuracy": 9, "selectivity": 1})
    return [TypeRun(name, selection, ["<img src=x>"], 1, curve, probes, results) for name in ("one", "two")]


def test_users_text_stays_text(runs):
    scores, totals = score_tables(runs)
    files, tags, texts = render(runs, scores, totals, "quick"), [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, attrs: tags.append((tag, dict(attrs))), texts.append
    parser.feed(files["index.html"])
    assert {"<script>", "=1+1", "<img src=x>"} <= set(texts)
    assert all(
        tag != "script" and "href" not in attrs and attrs.get("src", "data:").startswith("data:") for tag, attrs in tags
    )
    assert r"\<script\>\|50%\_\$x\$" in files["scores.md"]
    assert r"\textless{}script\textgreater{}\textbar{}50\%\_\$x\$" in files["scores.tex"]
    cells = {cell for row in csv.reader(io.StringIO(inert(scores).to_csv())) for cell in row}
    assert "'=1+1" in cells and "=1+1" not in cells


def test_a_types_score_is_the_mean_of_its_attributes_and_the_overall_of_the_types(runs):
    scores, totals = score_tables(runs)
    totals = totals.set_index(["entity_type", "split", "method"])["disentangle"]
    for key, mean in scores.groupby(["entity_type", "split", "method"])["disentangle"].mean().items():
        assert totals[key] == pytest.approx(mean, abs=0.011) == totals[OVERALL, *key[1:]]
