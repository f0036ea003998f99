import csv
import io
import unicodedata

import pytest

from ravel.errors import RavelError
from ravel.sources.folder import read_folder

ENTITIES = [
    ["entity", "Country", "Code"],
    ["Nile", "Egypt|Sudan", "007"],
    ["Nan", "Thailand", "NA"],
    ["Río Negro", "Argentina", "50% {off}"],
    ["Avon, Bristol", "United Kingdom", ""],
    ["007", "null", "1.10"],
]
TEMPLATES = [
    ["attribute", "template"],
    ["Country", "Seine: France; Po: Italy, %s:"],
    ["Code", '{"100%": 1,\n"river": "%s", "code": "'],
    ["", "We swam in the %s by the café."],
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(entities=None, templates=None, spec=None):
        for name, given, default in [("entities", entities, ENTITIES), ("templates", templates, TEMPLATES)]:
            content = as_csv(default) if given is None else given
            (tmp_path / f"{name}.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        if spec is not None:
            (tmp_path / "type.yaml").write_text(spec, encoding="utf-8")
        return read_folder(tmp_path)

    return read


SAVED_AS = {
    "clean": as_csv,
    "bom": lambda rows: "\ufeff" + as_csv(rows),
    "crlf": lambda rows: as_csv(rows).replace("\n", "\r\n"),
    "cr": lambda rows: as_csv(rows).replace("\n", "\r"),
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t"),
    "pipes": lambda rows: as_csv(rows, delimiter="|"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "separator line": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "upper-case header": lambda rows: as_csv([[name.upper() for name in rows[0]], *rows[1:]]),
    "spaces in the header": lambda rows: as_csv([[f" {name} " for name in rows[0]], *rows[1:]]),
    "empty rows": lambda rows: as_csv([[], rows[0], ["", " "], *rows[1:], [], ["", ""]]),
    "title": lambda rows: 'My "rivers, one entity or template a row\n,,\n' + as_csv(rows),
    "row numbers": lambda rows: as_csv([[number or "", *row] for number, row in enumerate(rows)]),
    "trailing separators": lambda rows: as_csv([[*row, "", ""] for row in rows]),
    "key column last": lambda rows: as_csv([[*row[1:], row[0]] for row in rows]),
    "decomposed accents": lambda rows: unicodedata.normalize("NFD", as_csv(rows)),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them_give_the_text_that_was_typed(read, save):
    tables = read(save(ENTITIES), save(TEMPLATES))
    assert tables.entities.to_numpy().tolist() == [
        [row[0], attribute, cell.split("|") if cell else [], "user"]
        for row in ENTITIES[1:]
        for attribute, cell in zip(["Country", "Code"], row[1:], strict=True)
    ]
    assert tables.templates[["attribute", "template"]].fillna("").to_numpy().tolist() == TEMPLATES[1:]
    assert tables.templates[["entity", "form"]].isna().all(axis=None)
    assert {name: spec.matcher for name, spec in tables.spec.attributes.items()} == {
        "Country": "words",
        "Code": "words",
    }
    assert tables.notes == []


def test_stray_spaces_and_repeated_values_are_dropped(read):
    tables = read('entity,Country,Code\n Blue\u00a0 Nile , "Sudan | Ethiopia|| Sudan", 7 \n')
    assert tables.entities.entity.tolist() == ["Blue Nile"] * 2
    assert tables.entities["values"].tolist() == [["Sudan", "Ethiopia"], ["7"]]


def test_mended_templates_are_noted_with_their_line(read):
    tables = read(templates="attribute,template,remark\nCountry,The %s is in ,\ncountry,The %s is in,again\n")
    assert tables.templates.template.tolist() == ["The %s is in"]
    assert tables.notes == [
        "templates.csv, line 2: removed the space at the end of the template",
        "templates.csv, line 3: dropped a repeat of the template on line 2",
        "templates.csv: ignored the column 'remark'",
    ]


@pytest.mark.parametrize("footer", ["Total,,5", "Exported on Monday,,"])
def test_a_footer_is_pointed_out(read, footer):
    (note,) = read(as_csv(ENTITIES) + footer).notes
    assert note.startswith("entities.csv, line 7") and "footer" in note


def test_spec_keeps_text_and_gives_forms(read):
    spec = "attributes:\n  Code: {origin: atlas, aliases: {007: [NO, 1.10]}, forms: {asked: {NA: [yes]}}}"
    templates = "attribute,template,form,entity\nCode,Is %s one?,Asked\nCountry,The %s is in\n,Old %s flows,,Nile\n"
    tables = read(templates=templates, spec=spec)
    assert tables.spec.attributes["Code"].aliases == {"007": ["NO", "1.10"]}
    assert tables.spec.attributes["Code"].forms == {"asked": {"NA": ["yes"]}}
    assert tables.entities.origin.tolist()[:2] == ["user", "atlas"]
    assert tables.templates[["form", "entity"]].fillna("").to_numpy().tolist() == [
        ["asked", ""],
        ["", ""],
        ["", "Nile"],
    ]


def test_a_type_with_a_query_needs_no_rows(read):
    tables = read("entity,Country,Code\n", spec="wikidata: {select: x}")
    assert tables.entities.empty and list(tables.spec.attributes) == ["Country", "Code"]


HEADER = "entity,Country,Code\n"
REFUSED = [
    ("entities", HEADER + "Nile,a,b\n\nPo,a,b\nnile,c,d\n", r"line 5: duplicate entity 'nile', first on line 2"),
    ("entities", HEADER + ",a,b\n", "line 2: the row has values but no entity"),
    ("entities", HEADER + "Avon, Bristol,UK,7\n", "line 2: '7' is under no column name"),
    ("entities", HEADER + "Nile,7\n", "line 2: the row has 2 of 3 cells"),
    ("entities", HEADER + 'Po,a,b\n"Nile,a,b\nNan,a,b\n', "line 3: not valid CSV"),
    ("entities", HEADER + "Nile\0,a,b\n", "line 2: remove the control character"),
    ("entities", (HEADER + "Río,a,b\n").encode("cp1252"), "line 2: the text is not UTF-8"),
    ("entities", HEADER.encode("utf-16"), "line 1: the text is not UTF-8"),
    ("entities", HEADER, "line 1: there is no entity"),
    ("entities", "", "line 1: found no header with the column 'entity'"),
    ("entities", "name,Country\nNile,Egypt\n", "line 1: found no header with the column 'entity'"),
    ("entities", "entity,Code,code\n", "line 1: the column 'code' appears twice"),
    ("entities", HEADER + f"Nile,{'a' * 2001},b\n", "line 2: a cell is over the limit of 2,000"),
    ("entities", "entity," + ",".join(map(str, range(200))), "line 1: the header is over the limit of 200"),
    ("templates", 'Title\nattribute,template\n,"A\n%s"\nCode,None\n', "line 5: .*exactly one %s.* has 0"),
    ("templates", "attribute,template\nCode,%s and %s\n", "line 2: .*exactly one %s.* has 2"),
    ("templates", "attribute,template\nLength,The %s\n", "line 2: unknown attribute 'Length'; known: Country, Code"),
    ("templates", "attribute,template,form\nCode,The %s,zone\n", "line 2: unknown form 'zone'"),
    ("templates", "attribute,template,entity\n,The %s,Po\n", "line 2: unknown entity 'Po'"),
    ("templates", "attribute,template,entity\nCode,The %s,Nile\n", "line 2: only a template without an attribute"),
    ("templates", "attribute,template\nCode,The %s\nCountry,The %s\n", "line 3: the same template is on line 2"),
    ("templates", 'attribute,template\nCode,"%s" has the code\n', "line 2: not valid CSV"),
    ("templates", "kind,template\nCode,The %s\n", "line 1: the header has no column 'attribute'"),
    ("templates", "attribute,template\n", "line 1: there is no template"),
]


@pytest.mark.parametrize(("file", "content", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_a_mistake_is_named_with_its_file_and_line(read, file, content, cause):
    with pytest.raises(RavelError, match=rf"{file}\.csv, {cause}") as caught:
        read(**{file: content})
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("attributes: {Length: {}}", "unknown attribute 'Length'"),
        ("attributes: {Code: {matcher: fuzzy}}", "attributes.Code.matcher"),
        ("attribute: {}", "attribute: unknown key"),
        ("attributes:\n  Code: [\n", "not valid YAML.*line 3"),
        ("!!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_mistake_in_the_spec_is_named(read, spec, cause):
    with pytest.raises(RavelError, match=rf"type\.yaml.*{cause}"):
        read(spec=spec)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(RavelError, match=r"entities\.csv does not exist"):
        read_folder(tmp_path)
    with (tmp_path / "entities.csv").open("wb") as file:
        file.truncate(100 * 10**6 + 1)
    with pytest.raises(RavelError, match="over the limit of 100 MB"):
        read_folder(tmp_path)
