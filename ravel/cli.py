"""The `ravel` command. Each command imports what it needs, so that `--help` is quick."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ravel.errors import RavelError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_show_locals=False)


class Source(StrEnum):
    bundled = "bundled"
    wikidata = "wikidata"
    published = "published"


def _wikidata_option(*names: str, help: str, min: int | None = None) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help, min=min, rich_help_panel="With --source wikidata")


@app.callback()
def _commands() -> None:
    """RAVEL: does a feature of a language model carry one attribute of an entity and no other?"""


@app.command()
def dataset(
    type: Annotated[
        str, typer.Argument(metavar="TYPE", help="city, nobel, verb, object, occupation, or the folder of your own.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    source: Annotated[Source, typer.Option(help="Where entities and templates come from.")] = Source.bundled,
    archive: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The authors' data.tgz; else --source published downloads it.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the split into train, dev and test.")] = 0,
    contact: Annotated[str | None, _wikidata_option(help="Your e-mail address or web page. Required.")] = None,
    endpoints: Annotated[
        list[str] | None, _wikidata_option("--endpoint", help="A SPARQL endpoint. Repeat it to give fallbacks.")
    ] = None,
    wikipedia_api: Annotated[str | None, _wikidata_option(help="The URL of Wikipedia's api.php.")] = None,
    cache: Annotated[Path | None, _wikidata_option(help="The folder that keeps the replies.")] = None,
    snapshot: Annotated[str | None, _wikidata_option(help="A label for the replies. A new one pulls again.")] = None,
    max_entities: Annotated[int | None, _wikidata_option(help="How many entities to keep.", min=1)] = None,
) -> None:
    """Write an entity type's entities and templates, split into train, dev and test."""
    from ravel.dataset import DatasetSettings, build_dataset, write_dataset

    options = {
        "contact": contact,
        "endpoints": endpoints or None,
        "wikipedia_api": wikipedia_api,
        "cache": cache,
        "snapshot": snapshot,
        "max_entities": max_entities,
    }
    given = {name: value for name, value in options.items() if value is not None}
    settings = DatasetSettings.model_validate({"source": source.value, "archive": archive, "wikidata": given})
    tables = build_dataset(type, settings, seed)
    write_dataset(tables, out)
    for note in tables.notes:
        typer.echo(f"note: {note}")
    typer.echo(
        f"Wrote {tables.entities.entity.nunique():,} entities, {len(tables.spec.attributes)} attributes "
        f"and {len(tables.templates):,} templates to {out}"
    )


@app.command()
def compare(
    first: Annotated[str, typer.Argument(help="A method that the run scored.")],
    second: Annotated[str, typer.Argument(help="The method to subtract.")],
    type: Annotated[str, typer.Option(help="The entity type.")] = "city",
    data: Annotated[Path, typer.Option(metavar="DIR", help="The run's data folder.")] = Path("data"),
) -> None:
    """Print the paired difference between two methods' test scores, with the 95% interval of Disentangle."""
    from ravel.scores.bootstrap import difference
    from ravel.scores.results import Results

    scores = data / "scores" / type
    folders = {path.parent.name: path.parent for path in scores.rglob("outcomes.parquet")}
    if unknown := [method for method in (first, second) if method not in folders]:
        raise RavelError(f"{scores} has no scores of {unknown[0]}; it has {', '.join(sorted(folders)) or 'none'}")
    gaps = difference(*(Results.read(folders[method]).outcomes for method in (first, second)))
    typer.echo(f"{first} minus {second} on {type}, in points")
    typer.echo(gaps.to_string(index=False, float_format="{:+.1f}".format))


def main() -> None:
    """Run a command. Bad input, or a file that cannot be read or written, ends in one line and exit code 1."""
    try:
        app()
    except (RavelError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(1)
