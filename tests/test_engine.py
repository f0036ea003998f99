import logging

import numpy as np
import pytest
import tiny
import torch
from torch.nn.functional import cross_entropy
from torch.utils._python_dispatch import TorchDispatchMode

import ravel
from ravel.engine.score import score
from ravel.methods.common.featurizers import Axes, Linear, orthonormal
from ravel.model import attention, kernels
from ravel.model.runner import _best

PAIRS = tiny.make_pairs(24)
NOTHING, EVERYTHING = Axes(torch.zeros(tiny.WIDTH)), Axes(torch.ones(tiny.WIDTH))


def subspace(seed=0):
    return Linear(orthonormal(torch.randn(12, tiny.WIDTH, generator=torch.Generator().manual_seed(seed))))


def last_logits(interchange, featurizer):
    interchange._use(interchange._swap(featurizer))
    nodes, back = np.unique(interchange.forest.ends, return_inverse=True)
    with torch.no_grad():
        return torch.cat([logits for _, logits in interchange.forest.runner.logits(nodes)])[back]


@pytest.mark.parametrize("layer", [0, 2, tiny.DEPTH - 1])
@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_both_paths_give_the_oracles_logits_and_gradients(saved, architecture, layer):
    folder, module, _ = saved(architecture)
    model = ravel.load_model(folder, device="cpu")
    assert model.fast == (architecture not in tiny.PLAIN_ONLY)
    model.budget.tokens = 50
    tokenizer = model.tokenizer.inner
    oracle, featurizer = tiny.Oracle(module, tokenizer, layer), subspace()
    featurizer.read.requires_grad_()
    weights, loss, firsts = np.linspace(0.5, 1.5, len(PAIRS)), 0, []
    for pair, weight in zip(PAIRS.itertuples(), weights, strict=True):
        prompt = pair.base_template.replace("%s", pair.base_entity)
        answer = pair.source_answer if pair.attribute == "Country" else pair.base_answer
        labels = tokenizer.encode(prompt + answer)[len(tokenizer.encode(prompt)) :]
        logits = oracle.logits(pair, featurizer, labels[:-1])
        loss = loss + weight * cross_entropy(logits, torch.tensor(labels), reduction="sum")
        firsts.append(logits[0].detach())
    [gradient] = torch.autograd.grad(loss, featurizer.read)
    for fast in {model.fast, False}:
        model.fast = fast
        interchange, featurizer.read.grad = ravel.Interchange(model, PAIRS, layer), None
        torch.testing.assert_close(last_logits(interchange, featurizer), torch.stack(firsts), atol=2e-4, rtol=0)
        ours = interchange.backward(featurizer, "Country", np.arange(len(PAIRS)), weights)
        torch.testing.assert_close(ours, loss.detach().float(), rtol=1e-4, atol=0)
        torch.testing.assert_close(featurizer.read.grad, gradient, atol=1e-5 + 1e-3 * gradient.abs().max(), rtol=0)
    assert all(not p.requires_grad and p.grad is None for p in model.network.module.parameters())


def test_a_prompt_may_be_the_entity_alone(saved):
    folder, module, tokenizer = saved()
    model, pairs = ravel.load_model(folder, device="cpu"), PAIRS[:1].assign(base_template="%s", base_entity="a")
    wanted = tiny.Oracle(module, tokenizer, 1).logits(next(pairs.itertuples()), subspace())
    for fast in (True, False):
        model.fast = fast
        torch.testing.assert_close(
            last_logits(ravel.Interchange(model, pairs, 1), subspace()), wanted, atol=2e-4, rtol=0
        )


def test_the_comparison_can_fail(model):
    interchange = ravel.Interchange(model, PAIRS, 1)
    assert (last_logits(interchange, subspace(0)) - last_logits(interchange, subspace(1))).abs().max() > 0.1


def test_the_plain_path_is_announced(saved, caplog):
    with caplog.at_level(logging.WARNING):
        ravel.load_model(saved("bloom")[0])
    assert "plain path" in caplog.text


def test_a_fast_path_that_is_silently_wrong_is_not_used(saved, monkeypatch):
    right = attention._attend
    monkeypatch.setattr(attention, "_attend", lambda q, k, v, bias, scale, cap: right(q, k, v, bias, scale, None))
    assert not ravel.load_model(saved("gemma2")[0]).fast


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize(("style", "bos"), [("bytes", False), ("bytes", True), ("pieces", True), ("pieces", False)])
def test_a_hit_is_what_patched_greedy_generation_gives(saved, style, bos, fast):
    folder, module, tokenizer = saved("llama", style, bos)
    oracle, featurizer, pairs, wanted = tiny.Oracle(module, tokenizer, 1), subspace(), tiny.make_pairs(60), []
    for i, pair in enumerate(pairs.itertuples()):
        texts = oracle.generate(pair, featurizer, 8) or [""]
        # The start of what the model says, so that hits, run-ons and stops within a token all occur; or a wrong answer.
        answer = texts[-1][: 1 + i % 4].partition("\ufffd")[0] + "?" * (i % 5 == 0) or "?"
        pairs.loc[pair.Index, "source_answer" if pair.attribute == "Country" else "base_answer"] = answer
        said = next((text for text in texts if len(text.rstrip("\ufffd")) > len(answer)), texts[-1])
        wanted.append(said.startswith(answer) and not said[len(answer) :][:1].isalnum())
    model = ravel.load_model(folder, device="cpu")
    model.fast = fast
    hits = ravel.Interchange(model, pairs, 1).hits(featurizer, "Country")
    assert hits.dtype == bool and hits.tolist() == wanted
    assert 3 < sum(wanted) < 50


def test_a_small_budget_changes_no_result(saved):
    pairs = tiny.make_pairs(120)
    roomy, tight = (
        ravel.Interchange(ravel.load_model(saved()[0], device="cpu", memory_gb=size), pairs, 1) for size in (1, 3e-4)
    )
    for seed in range(2):
        assert tight.generate(subspace(seed), 3) == roomy.generate(subspace(seed), 3)
    fits = [ravel.fit("mdas", each, "Country", size=4, epochs=2, batch_size=8, rate=0.01) for each in (roomy, tight)]
    torch.testing.assert_close(fits[0].read, fits[1].read, atol=1e-3, rtol=0)
    kept = [
        sum(column.nbytes for table in (r._lower, r._upper, r._states) for column in table.columns.values())
        for r in (tight.forest.runner, roomy.forest.runner)
    ]
    assert kept[0] <= tight.model.budget.memory < kept[1]


def test_running_out_of_memory_halves_the_batch(saved):
    model = ravel.load_model(saved()[0], device="cpu")
    wanted = ravel.Interchange(model, PAIRS, 1).generate(subspace(), 3)
    fitted = ravel.fit("mdas", ravel.Interchange(model, PAIRS, 1), "Country", size=4, rate=0.01)

    def overflow(_, inputs):
        if inputs[0].shape[1] > 100:
            raise torch.OutOfMemoryError

    model.network.blocks[2].register_forward_pre_hook(overflow)
    assert ravel.Interchange(model, PAIRS, 1).generate(subspace(), 3) == wanted
    assert model.budget.tokens <= 128
    model.budget.tokens = 512
    again = ravel.fit("mdas", ravel.Interchange(model, PAIRS, 1), "Country", size=4, rate=0.01)
    torch.testing.assert_close(again.read, fitted.read, atol=1e-3, rtol=0)


def test_results_follow_the_order_of_the_pairs_and_not_what_ran_before(model):
    first = ravel.Interchange(model, PAIRS, 1).generate(EVERYTHING, 3)
    other = ravel.Interchange(model, PAIRS[::-1], 1)
    assert other.generate(NOTHING, 3) != first[::-1]
    assert other.generate(EVERYTHING, 3) == first[::-1]


def test_iso_is_a_mean_over_attributes_and_not_over_pairs():
    hits, attributes = np.array([1, 0, 0, 0, 1, 1, 1, 0], bool), np.array(list("aaaabbbc"))
    assert score(hits, attributes, "a") == (25, 50, 37.5)


@pytest.mark.parametrize("size", [2, 100, 128, 129, 1000])
def test_the_blockwise_search_is_argmax_ties_included(size):
    logits = torch.randint(-40, -20, (50, size), generator=torch.Generator().manual_seed(0)).bfloat16()
    tokens, clear = _best(logits)
    assert torch.equal(tokens, logits.argmax(1))
    assert torch.equal(clear, logits.topk(2).values.diff()[:, 0] < 0)


@pytest.mark.parametrize(
    ("pairs", "layer", "message"),
    [
        (PAIRS, tiny.DEPTH, "layers are 0 to 3"),
        (PAIRS, -1, "layers are 0 to 3"),
        (PAIRS[:0], 0, "no pairs"),
        (PAIRS.drop(columns="base_answer"), 0, "lack the columns base_answer"),
        (PAIRS.assign(source_entity=None), 0, "source_entity"),
        (PAIRS.assign(base_template="no mark"), 0, "exactly one %s"),
        (PAIRS.assign(attribute="Size"), 0, "no pair asks for 'Country'"),
        (PAIRS[:4].assign(base_template="x " * 3000 + "%s is", attribute="Country"), 0, "reads at most 2048"),
    ],
)
def test_bad_input_is_named(model, pairs, layer, message):
    with pytest.raises(ravel.RavelError, match=message):
        ravel.Interchange(model, pairs, layer).hits(NOTHING, "Country")


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ravel.RavelError, match=r"cannot load the model.*Check the name"):
        ravel.load_model(tmp_path)


def test_pickled_weights_are_not_loaded(saved, tmp_path):
    _, module, tokenizer = saved()
    module.config.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    torch.save(module.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ravel.RavelError, match="safetensors"):
        ravel.load_model(tmp_path)


def test_in_bfloat16_a_fit_and_its_hits_do_not_depend_on_earlier_work(saved):
    model, pairs = ravel.load_model(saved()[0], "bfloat16", device="cpu"), tiny.make_pairs(200)
    model.budget.tokens = 100
    found = []
    for earlier in ([], ["rlap", "das"]):
        train, test = ravel.Interchange(model, pairs, 1), ravel.Interchange(model, pairs, 1)
        for method in [*earlier, "mdas"]:
            featurizer = ravel.fit(method, train, "Country" if method == "mdas" else "Language", size=4)
            with test.forest.rewound():
                said, logits = test.generate(featurizer, 4), last_logits(test, featurizer)
        found.append((featurizer.read.tolist(), said, logits.tolist()))
    assert found[0] == found[1]


def test_a_training_step_reads_no_tensor_on_the_host(model):
    """Each of these operations would make the host wait for a GPU."""
    seen = set()

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            seen.add(op.overloadpacket.__name__)
            return op(*args, **kwargs or {})

    train, featurizer = ravel.Interchange(model, PAIRS, 1), subspace()
    featurizer.read.requires_grad_()
    with Watch():
        train.backward(featurizer, "Country", np.arange(8), np.ones(8))
    assert "_log_softmax" in seen and not seen & {"_local_scalar_dense", "nonzero", "is_nonzero", "equal", "_unique2"}


def test_unpacked_weights_give_the_same_gradient(saved, monkeypatch):
    gradients = []
    for limit in (kernels.PACKED_BYTES, 0):
        monkeypatch.setattr(kernels, "PACKED_BYTES", limit)
        for architecture in ("llama", "gpt2"):
            model, featurizer = ravel.load_model(saved(architecture)[0], device="cpu"), subspace()
            featurizer.read.requires_grad_()
            ravel.Interchange(model, PAIRS, 1).backward(featurizer, "Country", np.arange(8), np.ones(8))
            gradients.append(featurizer.read.grad)
            assert model.fast
    torch.testing.assert_close(gradients[:2], gradients[2:], atol=1e-3, rtol=1e-3)
