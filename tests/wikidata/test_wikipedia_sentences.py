"""Which sentences become templates."""

import pytest

from ravel.sources.wikidata.sentences import templates

SECRETS = ["England", "Europe", "UK", "54", "-1", "Côte d'Ivoire", "°"]


@pytest.mark.parametrize(
    "sentence",
    [
        "The walls of York are very old.",
        "In York, the river floods every year.",
        "Dr. J. Smith of St. Mary's left York at noon.",
        "Nobody knows who built York's first bridge.",
        "About 50% of visitors walk to York.",
        "The duke counted 154 ukuleles in York.",
    ],
)
def test_a_plain_mention_is_kept(sentence):
    text = f"It rained. {sentence} Then it stopped.\n== Next ==\nMore."
    assert list(templates(text, "York", SECRETS)) == [sentence.replace("York", "%s")]


@pytest.mark.parametrize(
    "sentence",
    [
        "York has some very old walls.",
        "Many people move to New York for work.",
        "New York is a large place to live.",
        "The bells of York Minster ring daily.",
        "The hills of Yorkshire are very green.",
        "The firm is York-based and very small.",
        "The road from York leads back to York.",
        "The name of York was once spelled YORK.",
        "Prices in York rose by 5%s last year.",
        "Few towns in ENGLAND are like York today.",
        "Few European towns are like York today.",
        "The UK's railways all lead to York.",
        "A map puts York at 54.0 north.",
        "A map puts York at 1 west.",
        "It was thirty°C in York that day.",
        "Cocoa came to York from Cote d'Ivoire.",
        "The people of York (; see below) are kind.",
        "A list of the churches in York",
        "Visit old York.",
        "We went to York" + " and on" * 20 + ".",
    ],
)
def test_anything_else_is_left_out(sentence):
    assert list(templates(sentence, "York", SECRETS)) == []


def test_the_entitys_own_name_gives_nothing_away():
    assert list(templates("The air of Mexico City is thin.", "Mexico City", ["Mexico"])) == ["The air of %s is thin."]
