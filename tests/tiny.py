"""Tiny random models and tokenizers, and an oracle that shares no code with the engine."""

import itertools
import json
import random

import pandas as pd
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

COLUMNS = ["attribute", "base_entity", "base_template", "base_answer"]
COLUMNS += ["source_entity", "source_template", "source_answer"]
ENTITIES = ["Paris", "São Paulo", "York", "New York", "Zürich", "Łódź", "Tokyo", "Bogotá", "Lagos", "Nan"]
TEMPLATES = {
    "Country": ["New York is in America. The city of %s is in", '{"city": "%s", "country": "'],
    "Language": ["People in %s speak", "50% {off}: in %s, one hears"],
}
SENTENCES = ["We flew to %s last year", "Next stop: %s"]
WORDS = ["France", "Brazil", "Japan", "Poland", "French", "Polish", "17", "São Tomé"]

WIDTH, DEPTH = 32, 4
SHAPE = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 4, "initializer_range": 0.2}
GATED = {**SHAPE, "intermediate_size": 64, "num_key_value_heads": 2}
ARCHITECTURES = {
    "llama": GATED,
    "mistral": {**GATED, "sliding_window": 4},
    "qwen2": GATED,
    "qwen3": {**GATED, "head_dim": 16},
    "gemma2": {
        **GATED,
        "head_dim": 8,
        "sliding_window": 5,
        "attn_logit_softcapping": 0.5,
        "final_logit_softcapping": 3.0,
    },
    "gpt2": {**SHAPE, "scale_attn_by_inverse_layer_idx": True},
    "gpt_neox": {**SHAPE, "intermediate_size": 64},
    "bloom": SHAPE,
    "gpt_neo": {**SHAPE, "attention_types": [[["global", "local"], 2]], "window_size": 4},
}
PLAIN_ONLY = {"bloom", "gpt_neo"}


def make_tokenizer(style="bytes", bos=False, corpus=None, size=330):
    """A BPE tokenizer, byte-level or in the manner of SentencePiece. Its pad token is its BOS."""
    templates = [*itertools.chain(*TEMPLATES.values()), *SENTENCES]
    corpus = corpus or [t.replace("%s", e) + " " + w for t in templates for e in ENTITIES[::2] for w in WORDS[:6]]
    special = ["<s>", "</s>"]
    if style == "bytes":
        inner = Tokenizer(models.BPE())
        inner.pre_tokenizer, inner.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        inner.train_from_iterator(
            corpus,
            trainers.BpeTrainer(
                vocab_size=size, special_tokens=special, initial_alphabet=alphabet, show_progress=False
            ),
        )
    else:
        draft = Tokenizer(models.BPE())
        draft.pre_tokenizer = pre_tokenizers.Metaspace()
        draft.train_from_iterator(corpus, trainers.BpeTrainer(vocab_size=130, show_progress=False))
        learned = json.loads(draft.to_str())["model"]
        pieces = [*special, *(f"<0x{byte:02X}>" for byte in range(256)), *learned["vocab"]]
        merges = [tuple(merge) for merge in learned["merges"]]
        inner = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, merges, byte_fallback=True))
        inner.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
        steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
        inner.decoder = decoders.Sequence(steps)
    if bos:
        inner.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    return hf.PreTrainedTokenizerFast(tokenizer_object=inner, bos_token="<s>", eos_token="</s>", pad_token="<s>")


def make_module(architecture, tokenizer, seed=0, **shape):
    torch.manual_seed(seed)
    ids = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 0}
    config = hf.AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer), **ids, **ARCHITECTURES[architecture] | shape
    )
    return hf.AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()


def make_pairs(count, seed=0):
    rng = random.Random(seed)
    rows = []
    for _ in range(count):
        attribute = rng.choice(list(TEMPLATES))
        template, (base, source) = rng.choice(TEMPLATES[attribute]), rng.sample(ENTITIES, 2)
        was, becomes = (("" if template.endswith('"') else " ") + word for word in rng.sample(WORDS, 2))
        rows.append((attribute, base, template, was, source, rng.choice([template, *SENTENCES]), becomes))
    return pd.DataFrame(rows, columns=COLUMNS)


def write_sae(folder, rows, k=2):
    """A sparsify SAE whose features are the given directions."""
    folder.mkdir(parents=True)
    tensors = {"encoder.weight": rows, "encoder.bias": torch.zeros(len(rows)), "W_dec": rows.clone()}
    save_file(tensors | {"b_dec": torch.zeros(rows.shape[1])}, folder / "sae.safetensors")
    (folder / "cfg.json").write_text(json.dumps({"d_in": rows.shape[1], "num_latents": len(rows), "k": k}))
    return str(folder)


class Oracle:
    """One unpadded sequence at a time through the model with eager attention, sites found by offsets."""

    def __init__(self, module, tokenizer, layer):
        self.module, self.tokenizer = module.requires_grad_(False), tokenizer
        base = module.base_model
        self.block = (base.layers if hasattr(base, "layers") else base.h)[layer]

    def locate(self, template, entity):
        encoded = self.tokenizer(template.replace("%s", entity), return_offsets_mapping=True)
        end = template.index("%s") + len(entity)
        return encoded.input_ids, max(i for i, (a, b) in enumerate(encoded.offset_mapping) if a < end <= b)

    def _run(self, tokens, edit):
        def hook(_, __, out):
            return (edit(out[0]), *out[1:]) if isinstance(out, tuple) else edit(out)

        with self.block.register_forward_hook(hook):
            return self.module(torch.tensor([tokens])).logits[0]

    def logits(self, pair, featurizer, more=()):
        """From the prompt's last token on."""
        seen = []
        tokens, site = self.locate(pair.source_template, pair.source_entity)
        self._run(tokens, lambda hidden: seen.append(hidden[0, site][None]) or hidden)
        tokens, at = self.locate(pair.base_template, pair.base_entity)

        def patch(hidden):
            base = hidden[0, at][None]
            f = featurizer.encode(base)
            new = (
                base + featurizer.decode(f + featurizer.mask * (featurizer.encode(seen[0]) - f)) - featurizer.decode(f)
            )
            return torch.cat([hidden[:, :at], new[None], hidden[:, at + 1 :]], 1)

        return self._run([*tokens, *more], patch)[len(tokens) - 1 :]

    @torch.no_grad()
    def generate(self, pair, featurizer, count):
        """The continuation's text after each token, to the end of the text."""
        prompt, new, texts = self.locate(pair.base_template, pair.base_entity)[0], [], []
        for _ in range(count):
            new.append(int(self.logits(pair, featurizer, new)[-1].argmax()))
            if new[-1] in self.tokenizer.all_special_ids:
                break
            texts.append(self.tokenizer.decode(prompt + new)[len(self.tokenizer.decode(prompt)) :])
        return texts
