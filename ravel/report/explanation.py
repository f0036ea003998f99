"""An explanation for the terminal and as a figure."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ravel.diagnostics.explain import Explanation
from ravel.errors import RavelError
from ravel.files import atomic
from ravel.report.figures import STYLE

FORMATS = (".png", ".svg", ".pdf")


def show(found: Explanation, console: Console) -> None:
    """Texts are shown as Python writes them, so that spaces can be seen and control characters do nothing."""
    table = Table("attribute", "", Column("text", overflow="fold"), box=None)
    for attribute, row in found.said.iterrows():
        for i, (part, text) in enumerate(row.items()):
            table.add_row(Text("" if i else repr(attribute)[1:-1]), str(part), Text(repr(text)))
    _section(console, f"What the model says, with the swap at layer {found.layer}", table)

    table = Table("layer", box=None)
    for at in found.swap_map:
        table.add_column(Text(repr(found.tokens[at]) + "*" * (at == found.site)), justify="right", overflow="fold")
    for layer, row in found.swap_map.iterrows():
        table.add_row(str(layer), *(Text(f"{cell:.0f}", "bold" if cell >= 25 else "dim") for cell in row))
    title = f"Chance of {found.source_answer!r}, in percent, after swapping one whole vector (* is the entity's end)"
    _section(console, title, table)

    table = Table("token", "percent", "", box=None)
    for token, share in zip(found.tokens, found.saliency, strict=True):
        table.add_row(Text(repr(token)), f"{share:.1f}", "#" * round(share / 2))
    _section(console, f"Saliency for {found.answer!r}", table)
    _section(console, f"Shorter prompts that keep {found.answer!r}", Text("\n".join(map(repr, found.reduction))))


def _section(console: Console, title: str, body: Table | Text) -> None:
    console.print(Text(title, "bold"), body, "", sep="\n")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise RavelError(f"the figure {path} must end in one of {', '.join(FORMATS)}")


@mpl.rc_context(STYLE)
def draw(found: Explanation, path: Path) -> None:
    figure, tokens = Figure((10, 4.5)), [repr(token) for token in found.tokens]
    left, right = figure.subplots(1, 2)
    image = left.imshow(found.swap_map, aspect="auto", origin="lower", cmap="Blues", vmin=0, vmax=100)
    left.set_xticks(range(found.swap_map.shape[1]), [tokens[at] for at in found.swap_map], rotation=90)
    left.set(ylabel="layer", title=f"Chance of {found.source_answer!r} after swapping one vector")
    figure.colorbar(image, label="percent")
    right.bar(range(len(tokens)), found.saliency, color=[f"C{int(at == found.site)}" for at in range(len(tokens))])
    right.set_xticks(range(len(tokens)), tokens, rotation=90)
    right.set(ylabel="percent", title=f"Saliency for {found.answer!r}")
    with atomic(path) as partial:
        figure.savefig(partial, dpi=150)
