"""From a type's name or folder to its split tables."""

from dataclasses import replace
from pathlib import Path

from ravel.dataset.settings import DatasetSettings
from ravel.dataset.split import MIN_TEMPLATES, SPLITS, split_tables
from ravel.errors import RavelError
from ravel.sources.folder import BUNDLED, read_folder
from ravel.sources.tables import Tables

PUBLIC = {"snapshot", "max_entities", "sentence_entities", "sentences_per_entity"}


def build_dataset(type: str | Path, settings: DatasetSettings, seed: int) -> Tables:
    """Take a bundled type, by its name, or a user's folder from the chosen source, with a `split` in both tables."""
    folder = _find_folder(type)
    tables = read_folder(folder)
    notes = []
    if settings.source == "published" and folder.resolve().parent == BUNDLED:
        from ravel.sources.published import read_published

        tables = read_published(folder.resolve().name, tables, settings.archive, seed)
    else:
        if settings.source == "wikidata":
            from ravel.sources.wikidata.pull import pull

            tables = pull(tables, settings.wikidata)
        if settings.source == "published":
            notes.append("the published archive holds only the five bundled types; read this one from its folder")
        elif settings.archive:
            notes.append(f"ignored the archive, since the source is {settings.source} and not published")
        if tables.entities.empty:
            raise RavelError(f"{folder} has no entity; fill entities.csv, or pull its query with the source wikidata")
        tables = split_tables(tables, seed)
    # A manifest is published, so it leaves out the contact, the endpoints and this machine's paths.
    parameters = {"type": folder.resolve().name, "source": settings.source, "seed": seed}
    if settings.source == "wikidata":
        parameters |= settings.wikidata.model_dump(include=PUBLIC)
    return replace(tables, notes=[*tables.notes, *notes, *_shortfalls(tables)], parameters=parameters)


def _find_folder(type: str | Path) -> Path:
    bundled = sorted(path.parent.name for path in BUNDLED.glob("*/entities.csv"))
    if type in bundled:
        return BUNDLED / type
    if not Path(type).is_dir():
        raise RavelError(f"{str(type)!r} is neither a folder nor a bundled type ({', '.join(bundled)})")
    return Path(type)


def _shortfalls(tables: Tables) -> list[str]:
    """What will keep a model's instance from using the dataset, said before a model is run."""
    notes = []
    if len(tables.spec.attributes) < 2:
        notes.append("the type has fewer than the two attributes that a benchmark run needs")
    counts = tables.templates.value_counts(["attribute", "split"])
    known = set(tables.entities.attribute[tables.entities["values"].map(bool)])
    for name, attribute in tables.spec.attributes.items():
        sizes = [counts.get((name, split), 0) for split in SPLITS]
        if min(sizes) < MIN_TEMPLATES:
            found = "/".join(map(str, sizes))
            notes.append(f"{name} has {found} templates in train/dev/test; a run needs {MIN_TEMPLATES} in each")
        if name not in known and attribute.matcher != "consistent":
            notes.append(f"{name} has no values; fill its column, or give it the matcher 'consistent'")
    return notes
