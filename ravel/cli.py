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
def run(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where `data` and `reports` are written.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A hub name or a folder.")] = None,
    type: Annotated[str | None, typer.Option(help="Entity types or folders of your own, with commas between.")] = None,
    methods: Annotated[str | None, typer.Option(help="Methods, with commas between.")] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Start from the paper's model, data and sizes.")] = False,
    params: Annotated[Path | None, typer.Option(metavar="FILE", help="A params.yaml to start from.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", "-S", metavar="KEY=VALUE", help="Any key of params.yaml. Repeatable.")
    ] = None,
) -> None:
    """Run the whole benchmark, as the pipeline does. An interrupted run resumes."""
    from ravel.stages.params import DEFAULT, PAPER, parse, read_study

    types = {Path(name).resolve().name: name for name in _listed(type)}
    named = {"model.name": model, "types": list(types), "methods": _listed(methods)}
    changes = {key: value for key, value in named.items() if value}
    for key, equals, value in (setting.partition("=") for setting in settings or []):
        if not equals:
            raise RavelError(f"--set takes KEY=VALUE, as in quick.fit.mdas.size=32, and got {key!r}")
        changes[key] = parse(value, key)
    study = read_study(params or DEFAULT, parse(PAPER.read_bytes(), PAPER) if paper else {}, changes).at(out)
    sys.path.append(str(Path.cwd()))  # for the methods under `own`
    from ravel.stages import run

    run.run(study, {name: types.get(name, name) for name in study.types})
    typer.echo(f"The report is {study.reports / 'index.html'}")


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in (names or "").split(",") if name.strip()]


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
    from ravel.files import read_parquet
    from ravel.scores.bootstrap import difference

    scores = data / "scores" / type
    folders = {path.parent.name: path.parent for path in scores.rglob("outcomes.parquet")}
    if unknown := [method for method in (first, second) if method not in folders]:
        raise RavelError(f"{scores} has no scores of {unknown[0]}; it has {', '.join(sorted(folders)) or 'none'}")
    gaps = difference(*(read_parquet(folders[method] / "outcomes.parquet") for method in (first, second)))
    typer.echo(f"{first} minus {second} on {type}, in points")
    typer.echo(gaps.to_string(index=False, float_format="{:+.1f}".format))


@app.command()
def explain(
    base: Annotated[str, typer.Argument(help="The entity that is asked about.")],
    source: Annotated[str, typer.Argument(help="The entity whose feature it gets.")],
    instance: Annotated[Path, typer.Option(metavar="DIR", help="Gives the model and a template per attribute.")] = Path(
        "data/instance/city"
    ),
    attribute: Annotated[str | None, typer.Option(help="The attribute to look at closely. Default: the first.")] = None,
    template: Annotated[str | None, typer.Option(help="Your own prompt for it, with %s for the entity.")] = None,
    source_template: Annotated[str | None, typer.Option(help="The source's prompt. Default: the same.")] = None,
    featurizer: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A saved featurizer. Default: the whole vector.")
    ] = None,
    layer: Annotated[int | None, typer.Option(help="Default: the featurizer's, or the deepest live one.")] = None,
    figure: Annotated[Path | None, typer.Option(metavar="FILE", help="A .png, .svg or .pdf to write.")] = None,
) -> None:
    """Show what one swap does, where in the prompt the answer comes from, and how little of it is needed."""
    from rich.console import Console

    import ravel
    from ravel.diagnostics.explain import templates_of
    from ravel.instance.store import Selection
    from ravel.report.explanation import check_format, draw, show

    if figure:
        check_format(figure)
    templates = templates_of(ravel.load_pairs(instance), attribute, template)
    card = Selection.read(instance).model
    model = ravel.load_model(card.name, revision=card.revision)
    fitted = ravel.load_featurizer(featurizer, model) if featurizer else None
    found = ravel.explain(model, base, source, templates, source_template, fitted, layer)
    show(found, Console())
    if figure:
        draw(found, figure)


@app.command()
def export(
    instance: Annotated[Path, typer.Argument(help="An instance's folder, such as data/instance/city.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
) -> None:
    """Write an instance as the JSON files that the RAVEL authors' code reads."""
    from ravel.instance import export

    for path in export.export(instance, out):
        typer.echo(f"Wrote {path}")


def main() -> None:
    """Run a command. Bad input, or a file that cannot be read or written, ends in one line and exit code 1."""
    try:
        app()
    except (RavelError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(1)
