"""A model whose two attributes lie in known subspaces of an entity's embedding.

Block 0 does nothing. In block 1, the question's token reads the entity through attention, and the MLP keeps the part
that the question asks for. So at layer 0, swapping one subspace changes exactly one attribute.
"""

import itertools
import random

import pandas as pd
import torch
import transformers as hf
from tiny import COLUMNS
from tokenizers import Tokenizer, models, pre_tokenizers

VALUES = 4
ANSWERS = {"Color": ["red", "green", "blue", "grey"], "Shape": ["ball", "cube", "cone", "ring"]}
ENTITIES = [f"e{i}" for i in range(96)]
OPENINGS = [f"o{i}" for i in range(24)]
QUESTIONS = {"Color": "color", "Shape": "shape"}
WIDTH = 48
STORED = {"Color": slice(0, 4), "Shape": slice(4, 8)}
NOISE, COPIED, SAID = slice(8, 24), 24, 32
ASKS, IS_ENTITY, IS_ANSWER, ONE = 40, 42, 43, 44


def value(entity, attribute):
    number = int(entity[1:])
    return number % VALUES if attribute == "Color" else number // VALUES % VALUES


def plant(folder, rotated):
    """Save the model, and return each attribute's true subspace as rows."""
    words = ["</s>", "[UNK]", ".", "a", *QUESTIONS.values(), *itertools.chain(*ANSWERS.values()), *ENTITIES, *OPENINGS]
    ids = {word: i for i, word in enumerate(words)}
    inner = Tokenizer(models.WordLevel(ids, "[UNK]"))
    inner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    hf.PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="</s>").save_pretrained(folder)

    generator = torch.Generator().manual_seed(0)
    embed, head = torch.zeros(2, len(words), WIDTH)
    query, key, copy = torch.zeros(3, WIDTH, WIDTH)
    gate, up, down = torch.zeros(3, 8, WIDTH)
    embed[:, ONE] = 1
    for entity in ENTITIES:
        embed[ids[entity], IS_ENTITY] = 1
        embed[ids[entity], NOISE] = 0.2 * torch.randn(16, generator=generator)
    for a, (attribute, answers) in enumerate(ANSWERS.items()):
        embed[ids[QUESTIONS[attribute]], ASKS + a] = 1
        for entity in ENTITIES:
            embed[ids[entity], VALUES * a + value(entity, attribute)] = 1
        for unit, answer in enumerate(answers, VALUES * a):
            copy[COPIED + unit, unit] = 0.3
            gate[unit, ASKS + a], up[unit, COPIED + unit], down[unit, SAID + unit] = 1, 1, 0.1
            head[ids[answer], SAID + unit] = 2
            embed[ids[answer], IS_ANSWER] = 1
    head[ids["."], IS_ANSWER] = 2
    query[WIDTH // 2 - 1, ONE] = key[WIDTH // 2 - 1, IS_ENTITY] = 3  # the pair that rotary embeddings turn least

    turn = torch.linalg.qr(torch.randn(WIDTH, WIDTH, generator=generator)).Q if rotated else torch.eye(WIDTH)
    shape = {"hidden_size": WIDTH, "intermediate_size": 8, "num_hidden_layers": 2, "num_attention_heads": 1}
    module = hf.LlamaForCausalLM(hf.LlamaConfig(vocab_size=len(words), bos_token_id=None, eos_token_id=0, **shape))
    idle, block = module.model.layers
    weights = {
        module.model.embed_tokens: embed @ turn,
        idle.self_attn.o_proj: torch.zeros(WIDTH, WIDTH),
        idle.mlp.down_proj: torch.zeros(WIDTH, 8),
        block.self_attn.q_proj: query @ turn,
        block.self_attn.k_proj: key @ turn,
        block.self_attn.v_proj: copy @ turn,
        block.self_attn.o_proj: turn.T,
        block.mlp.gate_proj: gate @ turn,
        block.mlp.up_proj: up @ turn,
        block.mlp.down_proj: (down @ turn).T,
        module.lm_head: head @ turn,
    }
    for layer, weight in weights.items():
        layer.weight.data = weight.contiguous()
    module.save_pretrained(folder)
    return {attribute: turn[rows] for attribute, rows in STORED.items()}


def make_pairs(entities, count, seed=0):
    rng, rows = random.Random(seed), []
    while len(rows) < count:
        attribute, (base, source) = rng.choice(list(ANSWERS)), rng.sample(entities, 2)
        was, becomes = (" " + ANSWERS[attribute][value(entity, attribute)] for entity in (base, source))
        if was != becomes:
            template = f"{rng.choice(OPENINGS)} %s {QUESTIONS[attribute]}"
            rows.append((attribute, base, template, was, source, f"{rng.choice(OPENINGS)} %s", becomes))
    return pd.DataFrame(rows, columns=COLUMNS)


def write_type(folder):
    """A user's type for the planted model, with a third attribute that it does not know."""
    folder.mkdir(parents=True)
    table = {name: [answers[value(entity, name)] for entity in ENTITIES] for name, answers in ANSWERS.items()}
    sizes = ["big", "small"] * (len(ENTITIES) // 2)
    pd.DataFrame({"entity": ENTITIES, **table, "Size": sizes}).to_csv(folder / "entities.csv", index=False)
    endings = {**QUESTIONS, "Size": "a", "": "."}
    rows = [(name, f"{opening} %s {ending}") for name, ending in endings.items() for opening in OPENINGS]
    pd.DataFrame(rows, columns=["attribute", "template"]).to_csv(folder / "templates.csv", index=False)
