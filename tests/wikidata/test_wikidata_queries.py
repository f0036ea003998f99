"""A user's own query, right and wrong."""

import pytest
from wikimedia_world import AWKWARD

from ravel.errors import RavelError
from ravel.sources.folder import read_folder
from ravel.sources.wikidata.pull import pull

ITEMS = "items: '?item wdt:P31 wd:Q8502'"
COUNTRY = "attributes: {Country: '?item wdt:P17 ?value'}"


def test_names_stay_text_in_queries_and_searches(user_folder, settings):
    names = [AWKWARD, '"@en } ?item ?p ?o . { "', "ends in \\", "\\u0022", "007", "Tokyo", "O'Neil # 🙂", "*"]
    rows = "".join('"{}",,1\n'.format(name.replace('"', '""')) for name in names)
    spec = f"wikidata: {{by_name: true, items: '?item rdfs:label ?name', {COUNTRY}}}"
    pulled = pull(read_folder(user_folder(spec, "entity,Country,Latitude\n" + rows)), settings()).entities
    assert set(pulled.entity) == set(names)
    found = pulled.dropna(subset="item")
    assert dict(zip(found.entity, found["item"], strict=True)) == {AWKWARD: "Q9502", "007": "Q9503", "Tokyo": "Q9103"}


def test_an_empty_table_is_filled_by_a_whole_select(user_folder, settings):
    spec = f"wikidata: {{items: 'SELECT ?item WHERE {{ ?item wdt:P31 wd:Q8502 }} # peaks', {COUNTRY}}}"
    base = read_folder(user_folder(spec, "entity,Country,Latitude\n"))
    pulled = pull(base, settings(max_entities=2, sentence_entities=0))
    assert list(pulled.entities.entity.unique()) == ["Mont Blanc", AWKWARD]
    assert list(pulled.templates.template) == list(base.templates.template)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{}", "no Wikidata query"),
        (f"wikidata: {{{COUNTRY}}}", "wikidata.items: Field required"),
        ("wikidata: {items: '?x wdt:P31 wd:Q5'}", r"binds \?item"),
        (f"wikidata: {{{ITEMS}, attributes: {{Country: '?item wdt:P17 ?x'}}}}", r"Country.*binds \?value"),
        (f"wikidata: {{{ITEMS}, attributes: {{Height: '?item wdt:P1 ?value'}}}}", "unknown attribute 'Height'"),
        (f"wikidata: {{{ITEMS}, limit: 3}}", "wikidata.limit"),
        (f"wikidata: {{{ITEMS}, phrase: to}}", "exactly one %s"),
        (f"wikidata: {{{ITEMS}, by_name: true}}", r"\?name"),
        ("wikidata: {items: '?item wdt:P31'}", "rejected the query.*wdt:P31"),
        ("wikidata: {items: '?item wdt:P31 wd:Q0'}", "found no item"),
        ("wikidata: {items: '?item wdt:P31 wd:Q5'}", "none of the items found has a value"),
    ],
)
def test_a_wrong_query_is_named(user_folder, settings, spec, message):
    with pytest.raises(RavelError, match=message) as raised:
        pull(read_folder(user_folder(spec)), settings())
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("contact", [None, " ", "me@example.org\nX-Other: 1", "я@example.org"])
def test_nothing_is_sent_without_a_contact(mountains, settings, proxy, contact):
    with pytest.raises(RavelError, match="contact"):
        pull(mountains, settings(contact=contact))
    assert not proxy.seen
