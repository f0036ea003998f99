"""Tables of right and nearly right answers for each matcher, and the laws that all of them keep."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ravel.errors import RavelError
from ravel.matchers import Reading, make_matcher
from ravel.sources.tables import AttributeSpec

NAMES = [
    *("France", "Niger", "Nigeria", "India", "Guinea", "Guinea-Bissau", "Africa", "South Sudan", "English", "cat"),
    *("Côte d'Ivoire", "The Gambia", "United States", "Congo Republic", "DR Congo", "Chinese", "Mandarin"),
    *("190", "1903", "007", "50% {off}", "C", "C++", "Łódź", "'s-Hertogenbosch"),
]
ALIASES = {
    "United States": ["US", "U.S.", "America"],
    "Congo Republic": ["Congo"],
    "DR Congo": ["Congo"],
    "Mandarin": ["Chinese"],
    "Chinese": ["Sinitic"],
}
GENDER = {"subject": {"male": ["he"], "female": ["she"]}, "possessive": {"male": ["his"], "female": ["her"]}}
SOUNDS = ["ˈwɔk", "ˈɹən", "ˈɫɝn", "ˈɡɛt", "ˈɡoʊ", "ˈsi", "ˈtʃeɪndʒ", "ˈsɛtəɫ", "bɪˈɡɪn", "ˈspɫɪt", "ˈmit"]


def matcher_for(kind, values=(), form=None, **spec):
    return make_matcher(AttributeSpec(matcher=kind, **spec), values, form)


MATCHERS = {
    "words": matcher_for("words", NAMES, aliases=ALIASES),
    "latitude": matcher_for("latitude"),
    "longitude": matcher_for("longitude"),
    "timezone": matcher_for("timezone"),
    "ipa": matcher_for("ipa", SOUNDS),
    "consistent": matcher_for("consistent"),
}

# Each row: the model's text, the entity's value, and the accepted span (None: the answer is wrong).
TABLES = {
    "words": [
        (" France.", "France", " France"),
        ("\nFRANCE and Spain", "France", "\nFRANCE"),
        (' "France",', "France", ' "France'),
        (" 'France'}", "France", " 'France"),
        (" in France", "France", None),
        (" Frances", "France", None),
        (" France\ufffd", "France", None),
        (" Nigeria", "Niger", None),
        (" Niger", "Nigeria", None),
        (" Niger, a", "Niger", " Niger"),
        (" I", "India", None),
        (" Guinea-Bissau", "Guinea", None),
        (" Guinea Bissau", "Guinea", None),
        (" Guinea Bissau", "Guinea-Bissau", " Guinea Bissau"),
        (" Guinea - a", "Guinea", " Guinea"),
        (" South Africa", "Africa", None),
        (" South\nSudan", "South Sudan", None),
        (" English-speaking", "English", None),
        (" cat's", "cat", None),
        (' a "cat"', "cat", ' a "cat'),
        (" cote d’ivoire", "Côte d'Ivoire", " cote d’ivoire"),
        (" Lodz", "Łódź", " Lodz"),
        (" Ło\u0301dz\u0301.", "Łódź", " Ło\u0301dz\u0301"),
        (" Gambia", "The Gambia", " Gambia"),
        (" the Gambia", "The Gambia", " the Gambia"),
        (" 's-Hertogenbosch", "'s-Hertogenbosch", " 's-Hertogenbosch"),
        (" the US.", "United States", " the US"),
        (" the U.S. and", "United States", " the U.S."),
        (" us", "United States", None),
        (" American", "United States", None),
        (" Congo", "Congo Republic", " Congo"),
        (" Congo", "DR Congo", " Congo"),
        (" Congo Republic", "DR Congo", None),
        (" Chinese", "Chinese", " Chinese"),
        (" Chinese", "Mandarin", " Chinese"),
        (" Mandarin", "Chinese", None),
        (" Sinitic", "Mandarin", None),
        (" 1903. He", "1903", " 1903"),
        (" 1903", "190", None),
        (" 1903.5", "1903", None),
        (" 190,000", "190", None),
        (" 007", "007", " 007"),
        (" 7", "007", None),
        (" 50% {off}!", "50% {off}", " 50% {off}"),
        (" c++,", "C++", " c++"),
        (" C++", "C", None),
        (" C++x", "C++", None),
    ],
    "latitude": [
        (" -33.87", "-34", " -33"),
        (" −36,", "-34", " −36"),
        (" -37", "-34", None),
        (" 34", "-34", None),
        (' "+35.7"', "36", ' "+35'),
        (" 35° and", "36", " 35"),
        (" 34° S,", "-34", " 34° S"),
        (" 34S", "-34", " 34S"),
        (" -34 S", "-34", " -34 S"),
        (" 33.9 degrees south of", "-34", " 33.9 degrees south"),
        (" 33°52′S 151°", "-34", " 33°52′S"),
        (" 33° 52' 04.5\" S", "-34", " 33° 52' 04.5\" S"),
        (" 33 degrees, 52 minutes South", "-34", " 33 degrees, 52 minutes South"),
        (" 34° S", "34", None),
        (" 34 Seoul", "34", " 34"),
        (" -34° N", "34", None),
        (" -34° N", "-34", None),
        (" 34° E", "34", None),
        (" 1 N", "-1", None),
        (" -0.2", "-1", " -0"),
        (" 0.2", "-1", None),
        (" 1 S", "0", " 1 S"),
        (" 1 N", "0", " 1 N"),
        (" 91", "90", None),
        (" 3400", "34", None),
        (" 34th", "34", None),
    ],
    "longitude": [
        (" 139.69", "140", " 139"),
        (" 74° W", "-74", " 74° W"),
        (" 74 degrees east", "-74", None),
        (" 74° N", "74", None),
        (" 179 W", "179", " 179 W"),
        (" 178 W", "179", None),
        (" 180", "-179", " 180"),
        (" 181", "180", None),
        (" 1 W", "1", None),
    ],
    "timezone": [
        (' "Asia/Tokyo"', "Asia/Tokyo", ' "Asia/Tokyo'),
        (" Asia/Seoul", "Asia/Tokyo", None),
        (" Asia", "Asia/Tokyo", None),
        (" Japan", "Asia/Tokyo", None),
        (" Asia/Calcutta.", "Asia/Kolkata", " Asia/Calcutta"),
        (" asia/kolkata", "Asia/Calcutta", " asia/kolkata"),
        (" Europe/Berlin", "Europe/Oslo", None),
        (" America/New York", "America/New_York", " America/New York"),
        (" America/Bahia_Banderas", "America/Bahia", None),
        (" UTC+1.", "Europe/Paris", " UTC+1"),
        (" GMT+01:00)", "Europe/Paris", " GMT+01:00"),
        (" UTC + 1", "Europe/Paris", " UTC + 1"),
        (" UTC+2", "Europe/Paris", None),
        (" UTC-1", "Europe/Paris", None),
        (" UTC+10", "Europe/Paris", None),
        (" UTC±1", "Atlantic/Azores", None),
        (" 1", "Europe/Paris", None),
        ("+5:30", "Asia/Kolkata", "+5:30"),
        ("+0530", "Asia/Kolkata", "+0530"),
        ("+5.5", "Asia/Kolkata", "+5.5"),
        ("+5", "Asia/Kolkata", None),
        ("+5:30", "Asia/Karachi", None),
        ("+5:3", "Asia/Karachi", None),
        ("−3", "America/Sao_Paulo", "−3"),
        ("+11", "Australia/Sydney", "+11"),
        ("+10", "Australia/Sydney", None),
        (" UTC±00:00", "Europe/London", " UTC±00:00"),
        ("-0", "Europe/London", "-0"),
    ],
    "ipa": [
        (" /wɔːk/", "ˈwɔk", " /wɔːk"),
        (" wɔk.", "ˈwɔk", " wɔk"),
        (" walk", "ˈwɔk", None),
        (" wɔkt", "ˈwɔk", None),
        (" wɔk.ɪŋ", "ˈwɔk", None),
        (" [rʌn]", "ˈɹən", " [rʌn"),
        (" run", "ˈɹən", None),
        (" ræn", "ˈɹən", None),
        (' "/lɜːrn/"', "ˈɫɝn", ' "/lɜːrn'),
        ("lɚn/", "ˈɫɝn", "lɚn"),
        (" gɛt", "ˈɡɛt", " gɛt"),
        (" get", "ˈɡɛt", None),
        (" go", "ˈɡoʊ", None),
        (" siː/", "ˈsi", " siː"),
        (" t͡ʃeɪnʤ", "ˈtʃeɪndʒ", " t͡ʃeɪnʤ"),
        (" ˈsɛt.l̩", "ˈsɛtəɫ", " ˈsɛt.l̩"),
        (" bɪ'gɪn", "bɪˈɡɪn", " bɪ'gɪn"),
        (" split", "ˈspɫɪt", None),
        (" mɪt", "ˈmit", None),
    ],
    "consistent": [
        (" to move quickly", "move", " to move"),
        (' "To be Happy."', "happy", ' "To be Happy'),
        (" someone who teaches.", "teaches", " someone who teaches"),
        (" tour", "tour", " tour"),
        (" be able to sell", "sell", " be able to sell"),
        (" be able to sell", "able", None),
        (" to co-operate, or", "co-operate", " to co-operate"),
        (" to moves", "move", None),
        (" to quickly move", "move", None),
        (" to\nmove", "move", None),
        ('", "move', "move", None),
        (" to the", "the", None),
    ],
}


@pytest.mark.parametrize(("kind", "text", "value", "span"), [(kind, *row) for kind in TABLES for row in TABLES[kind]])
def test_right_and_nearly_right_answers(kind, text, value, span):
    reading = MATCHERS[kind].read(text)
    accepted = reading is not None and MATCHERS[kind].accepts(reading.value, [value])
    assert (reading.span if accepted else None) == span


@pytest.mark.parametrize(
    ("kind", "value", "texts"),
    [
        ("words", "United States", [" the US", "america", " United States."]),
        ("latitude", "-33", [" -33.87", " 33° S", " 033.9 degrees south"]),
        ("timezone", "Asia/Kolkata", [" Asia/Calcutta", " Asia/Kolkata"]),
        ("timezone", "UTC+05:30", ["+5:30", " GMT+0530", " utc +5.5"]),
        ("ipa", "lərn", [" ˈɫɝn", " /lɜːɹn/"]),
    ],
)
def test_spellings_share_their_value(kind, value, texts):
    assert {MATCHERS[kind].read(text).value for text in texts} == {value}


@pytest.mark.parametrize(
    ("kind", "values"),
    [("words", ["India", "France"]), ("latitude", ["-5", "40"]), ("timezone", ["Asia/Tokyo", "Europe/Paris"])],
)
def test_any_of_an_entitys_values_is_right(kind, values):
    value = MATCHERS[kind].read(values[1]).value
    assert [MATCHERS[kind].accepts(value, some) for some in (values, values[:1], [])] == [True, False, False]


@pytest.mark.parametrize(
    ("kind", "spec", "form", "read", "unread"),
    [
        ("words", {"forms": GENDER}, "subject", [" he", " She", " other"], [" his", " male", " hen"]),
        ("words", {"forms": GENDER, "aliases": {"male": ["man"]}}, "possessive", [" his", " a man"], [" he"]),
        ("words", {"forms": GENDER}, None, [" he", " her", " male"], [" they"]),
        ("consistent", {"forms": GENDER}, "subject", [" he"], [" his", " other"]),
        ("latitude", {}, "signed", [" -34"], [" 34 S"]),
        ("latitude", {}, "hemisphere", [" 34 S"], [" -34"]),
        ("timezone", {}, "zone", [" Asia/Tokyo"], [" UTC+9"]),
        ("timezone", {}, "offset", [" UTC+9"], [" Asia/Tokyo"]),
    ],
)
def test_a_form_limits_the_spellings(kind, spec, form, read, unread):
    matcher = matcher_for(kind, ["male", "female", "other"] if spec else [], form, **spec)
    assert [text for text in read + unread if matcher.read(text)] == read


@pytest.mark.parametrize(
    ("kind", "still_open", "closed"),
    [
        (
            "words",
            ["", " ", " th", " a", " France", " France-", " South", " South ", " 1903.", " Guinea ", " x\ufffd"],
            [" France.", " France and", " France ", " a city", " Frank", " 1903. ", " South Afr", " France-b"],
        ),
        ("latitude", ["", " -", " 34", " 34.", " 34.5° ", " 34 deg", " 34 S"], [" 34 S.", " 34.5,", " 34\n", " x"]),
        ("timezone", [" UT", " UTC+5", " UTC+5:", " Asia/", " Asia/Tokyo"], [" UTC+5 ", " Asia/Tokyo.", " Asia "]),
        ("ipa", [" /", " /ˈwɔ", " wɔk", " wɔk."], [" /wɔk/", " wa"]),
        ("consistent", ["", " to", " to be ", " to move", " to co-"], [" to move ", " to\n", " move.", " 1"]),
    ],
)
def test_a_text_closes_early(kind, still_open, closed):
    assert [text for text in still_open + closed if MATCHERS[kind].is_open(text)] == still_open


def texts(kind):
    """Beginnings of the table's answers, strung together with the marks that matter and with any other character."""
    beginnings = sorted({text[:end] for text, _, _ in TABLES[kind] for end in range(len(text) + 1)})
    marks = st.sampled_from([*" \n-'\".,:/_°05aSː\u0301\ufffd", " the ", " S"]) | st.characters()
    return st.lists(st.sampled_from(beginnings) | marks, min_size=1, max_size=4).map("".join)


def check_laws(matcher, text):
    prefixes = [text[:end] for end in range(len(text) + 1)]
    reading = matcher.read(text)
    assert all(matcher.read(prefix) == reading for prefix in prefixes if not matcher.is_open(prefix))
    if reading:
        assert text.startswith(reading.span) and reading.span == reading.span.rstrip()
        assert not text.removeprefix(reading.span)[:1].isalnum()
        assert matcher.read(reading.span) == reading


@pytest.mark.parametrize("kind", TABLES)
def test_no_suffix_changes_a_closed_reading(kind):
    @settings(max_examples=200)
    @given(texts(kind))
    def check(text):
        check_laws(MATCHERS[kind], text)

    check()
    for text, _, _ in TABLES[kind]:
        for suffix in ("", "s", "5", "-x", "'s", ".5", ":30", " S", "\u0301"):
            check_laws(MATCHERS[kind], text + suffix)


def test_a_hundred_thousand_values():
    matcher = matcher_for("words", (f"Item {number}" for number in range(100_000)))
    for number in range(0, 100_000, 997):
        assert matcher.read(f" item {number}, and") == Reading(f" item {number}", f"Item {number}")
    assert matcher.read(" item 100000") is None


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("words", {"form": "noun", "forms": GENDER}, "'noun'.*subject, possessive"),
        ("latitude", {"form": "zone"}, "'zone'.*signed, hemisphere"),
        ("latitude", {"values": ["95"]}, "'95' is no latitude"),
        ("longitude", {"values": ["74 W"]}, "'74 W' is no longitude"),
        ("timezone", {"values": ["Asia/Atlantis"]}, "'Asia/Atlantis' is no IANA time zone"),
        ("ipa", {"aliases": {"si": ["see"]}}, "remove `aliases`"),
    ],
)
def test_bad_settings_are_named(kind, arguments, message):
    with pytest.raises(RavelError, match=message):
        matcher_for(kind, **arguments)
