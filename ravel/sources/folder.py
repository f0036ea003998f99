"""An entity type kept as a folder: `entities.csv`, `templates.csv` and an optional `type.yaml`."""

from pathlib import Path
from typing import ClassVar

import pandas as pd
import yaml
from pydantic import ValidationError

from ravel.errors import RavelError, one_line
from ravel.sources.sheet import Sheet, fold, read_sheet, read_text, tidy
from ravel.sources.tables import AttributeSpec, Tables, TypeSpec
from ravel.text import mark_fault

BUNDLED = Path(__file__).resolve().parent / "types"
BUILT_IN_FORMS = {
    "latitude": ["signed", "hemisphere"],
    "longitude": ["signed", "hemisphere"],
    "timezone": ["zone", "offset"],
}
MAX_SPEC_MEGABYTES = 2
MAX_FOOTER_ROWS = 3
SUM_LABELS = ("total", "totals", "grand total", "sum", "average", "mean")
TEMPLATE_COLUMNS = ["template", "attribute", "entity", "form"]
SPACES = " \t\N{NO-BREAK SPACE}"


class _TextLoader(yaml.SafeLoader):
    """YAML in which `NO`, `007` and `1.10` stay text."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_folder(path: Path) -> Tables:
    """Read and check a bundled or a user's entity type."""
    entity_sheet = read_sheet(path / "entities.csv", "entity")
    template_sheet = read_sheet(path / "templates.csv", "template", optional=("form", "entity"))
    if "attribute" not in map(fold, template_sheet.columns):
        raise template_sheet.error(template_sheet.header_line, "the header has no column 'attribute'")
    spec = _complete_spec(path / "type.yaml", entity_sheet, template_sheet)
    entities = _entities(entity_sheet, spec)
    templates, notes = _templates(template_sheet, spec, set(entities.entity))
    notes += [
        f"{template_sheet.path.name}: ignored the column {name!r}"
        for name in template_sheet.columns
        if fold(name) not in TEMPLATE_COLUMNS
    ]
    return Tables(entities, templates, spec, [*_doubtful_rows(entity_sheet), *notes])


def _read_spec(path: Path) -> TypeSpec:
    if not path.exists():
        return TypeSpec()
    try:
        return TypeSpec.model_validate(yaml.load(read_text(path, MAX_SPEC_MEGABYTES), _TextLoader) or {})
    except yaml.YAMLError as error:
        raise RavelError(f"{path} is not valid YAML: {tidy(str(error))}") from error
    except ValidationError as error:
        raise RavelError(f"{path}: {one_line(error)}") from error


def _complete_spec(path: Path, entities: Sheet, templates: Sheet) -> TypeSpec:
    """Give each column an entry, spelled as in `type.yaml`, or else as in the templates, or else as in the header."""
    spec = _read_spec(path)
    columns = {fold(name): name for name in entities.columns if fold(name) != "entity"}
    for name in spec.attributes:
        if fold(name) not in columns:
            raise RavelError(f"{path}: unknown attribute {name!r}; entities.csv has {', '.join(columns.values())}")
    used = dict.fromkeys(tidy(row["attribute"]) for row in templates.rows.values())
    spellings = {fold(name): name for name in [*reversed(used), *used.keys() & columns.values(), *spec.attributes]}
    names = [spellings.get(key, name) for key, name in columns.items()]
    return spec.model_copy(update={"attributes": {name: spec.attributes.get(name, AttributeSpec()) for name in names}})


def _entities(sheet: Sheet, spec: TypeSpec) -> pd.DataFrame:
    if not sheet.rows and spec.wikidata is None:
        raise sheet.error(sheet.header_line, "there is no entity under the header")
    columns = [(name, fold(name), attribute.origin) for name, attribute in spec.attributes.items()]
    first_lines: dict[str, int] = {}
    rows = []
    for line, row in sheet.rows.items():
        entity = tidy(row["entity"])
        if not entity:
            raise sheet.error(line, "the row has values but no entity")
        if (first := first_lines.setdefault(entity.casefold(), line)) != line:
            raise sheet.error(line, f"duplicate entity {entity!r}, first on line {first} (letter case is ignored)")
        for attribute, column, origin in columns:
            values = dict.fromkeys(filter(None, map(tidy, row[column].split("|"))))
            rows.append((entity, attribute, list(values), origin))
    return pd.DataFrame(rows, columns=["entity", "attribute", "values", "origin"])


def _doubtful_rows(sheet: Sheet) -> list[str]:
    """A spreadsheet's footer looks like an entity, and `Total` may well be one, so it is kept and pointed out."""
    return [
        f"{sheet.path.name}, line {line}: read {tidy(row['entity'])!r} as an entity; delete the row if it is a footer"
        for line, row in list(sheet.rows.items())[-MAX_FOOTER_ROWS:]
        if fold(row["entity"]).rstrip(":") in SUM_LABELS or sum(bool(cell.strip()) for cell in row.values()) == 1
    ]


def _templates(sheet: Sheet, spec: TypeSpec, entities: set[str]) -> tuple[pd.DataFrame, list[str]]:
    if not sheet.rows:
        raise sheet.error(sheet.header_line, "there is no template under the header")
    first_lines: dict[tuple[str, str | None], int] = {}
    rows: dict[int, tuple[str | None, ...]] = {}
    notes = []
    for line, row in sheet.rows.items():
        template = row["template"].strip(SPACES)
        if fault := mark_fault(template):
            raise sheet.error(line, fault)
        attribute = _choose(sheet, line, "attribute", list(spec.attributes))
        form = _choose(sheet, line, "form", _forms(spec.attributes[attribute]) if attribute else [])
        entity = tidy(row.get("entity", "")) or None
        if entity and attribute:
            raise sheet.error(line, "only a template without an attribute can be tied to an entity")
        if entity and entity not in entities:
            raise sheet.error(line, f"unknown entity {entity!r}; it is not in entities.csv")
        if not row["template"].endswith(template):
            notes.append(f"{sheet.path.name}, line {line}: removed the space at the end of the template")
        first = first_lines.setdefault((template, entity), line)
        if rows.setdefault(first, (template, attribute, entity, form)) != (template, attribute, entity, form):
            raise sheet.error(line, f"the same template is on line {first} with another attribute or form")
        if first != line:
            notes.append(f"{sheet.path.name}, line {line}: dropped a repeat of the template on line {first}")
    return pd.DataFrame(rows.values(), columns=TEMPLATE_COLUMNS), notes


def _forms(attribute: AttributeSpec) -> list[str]:
    return [*BUILT_IN_FORMS.get(attribute.matcher, []), *attribute.forms]


def _choose(sheet: Sheet, line: int, column: str, choices: list[str]) -> str | None:
    """The choice that a cell names, or None for an empty cell."""
    cell = tidy(sheet.rows[line].get(column, ""))
    if not cell:
        return None
    for choice in choices:
        if fold(choice) == fold(cell):
            return choice
    raise sheet.error(line, f"unknown {column} {cell!r}; known: {', '.join(choices) or 'none'}")
