import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from ravel.model.text import Tokenizer
from ravel.text import fill, names

STYLES = [("bytes", False), ("bytes", True), ("pieces", False), ("pieces", True), "gpt2", "HuggingFaceTB/SmolLM2-135M"]


@pytest.fixture(scope="module", params=STYLES, ids=str)
def tokenizer(request):
    name = request.param
    return Tokenizer(AutoTokenizer.from_pretrained(name) if isinstance(name, str) else tiny.make_tokenizer(*name))


def text(tokenizer, tokens):
    return tokenizer.inner.decode(tokens, skip_special_tokens=True)


@given(
    entity=st.sampled_from(tiny.ENTITIES) | st.text("abéñüŁ東京ç", min_size=1, max_size=6),
    template=st.sampled_from([*tiny.TEMPLATES["Country"], *tiny.TEMPLATES["Language"], *tiny.SENTENCES]),
)
def test_the_site_is_the_token_that_completes_the_entity(tokenizer, entity, template):
    [prompt] = tokenizer.locate([template], [entity])
    head = template.partition("%s")[0] + entity
    assert prompt.tokens == tokenizer.inner.encode(template.replace("%s", entity))
    assert text(tokenizer, prompt.tokens[: prompt.site + 1]) == head
    assert text(tokenizer, prompt.tokens[: prompt.site]) != head
    assert prompt.has_site


def test_a_token_that_runs_across_the_entitys_end_is_no_site(tokenizer):
    [prompt] = tokenizer.locate(["The %sy of"], ["cit"])
    assert text(tokenizer, prompt.tokens[: prompt.site + 1]) == "The city"
    assert not prompt.has_site


def test_the_first_token_is_no_site():
    for bos in (False, True):
        [prompt] = Tokenizer(tiny.make_tokenizer(bos=bos)).locate(["%s is"], ["a"])
        assert (prompt.site, prompt.has_site) == (int(bos), bos)


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("It is in", " France"),
        ('"country": "', "São Tomé"),
        ('"lat": "', "-34"),
        ("It is in ", "Japan"),
        ("The cit", "y"),
    ],
)
def test_an_answers_tokens_spell_it_with_no_bos_or_stray_space(tokenizer, prompt, answer):
    [tokens] = tokenizer.answers([prompt], [answer])
    assert not tokenizer.special & set(tokens)
    assert text(tokenizer, tokenizer.inner.encode(prompt) + tokens) == prompt + answer
    assert tokenizer.spell(tuple(tokens)) == answer


def test_other_percent_signs_and_braces_are_text():
    assert fill("50% {off} %d %s", "%s {0}") == "50% {off} %d %s {0}"


def test_a_template_names_whole_words_only():
    assert names("New York, then %s", "york")
    assert not names("Yorkshire, then %s", "York")
    assert not names("then %s", "s")
